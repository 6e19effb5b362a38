"""The script that draws the charts. It takes over a second to make, so it is kept in the user's cache folder."""

from contextlib import suppress
from functools import cache
from importlib.metadata import version

import altair
from markupsafe import Markup

from cardtable.runtime.errors import UsageError
from cardtable.runtime.user_cache import cache_folder
from cardtable.runtime.writing import write_text


@cache
def vega() -> Markup:
    release = ".".join(altair.SCHEMA_VERSION.removeprefix("v").split(".")[:2])
    kept = cache_folder() / f"vega-{release}-{version('vl-convert-python')}.js"
    with suppress(OSError, UnicodeError):
        if script := kept.read_bytes().decode():
            return Markup(script)
    import vl_convert

    script = vl_convert.javascript_bundle(vl_version=release).replace("</script", "<\\/script")  # type: ignore[call-arg]
    with suppress(OSError, UsageError):
        write_text(kept, script)
    return Markup(script)
