"""The manual's pages, taken apart into what they show."""

import re
import shlex
from typing import NamedTuple

from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

_FENCE = re.compile(r"(?ms)^( *)```(\w*)\n(.*?)^\1```$")


class Fence(NamedTuple):
    language: str
    text: str


def fences(page):
    found = _FENCE.findall(page.read_text(encoding="utf-8"))
    return [Fence(language, re.sub(rf"(?m)^{indent}", "", text)) for indent, language, text in found]


def prose(page):
    return _FENCE.sub("", page.read_text(encoding="utf-8"))


def inline_code(page):
    return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose(page))]


def commands(script):
    """Each command of a shell script, which may go on over a line after a backslash or within quotes."""
    found, held = [], ""
    for line in script.replace("\\\n", " ").splitlines():
        held += line + "\n"
        try:
            words = shlex.split(re.sub(r"(?m)(^|\s)# .*", "", held))
        except ValueError:
            continue
        found += [re.sub(r"(?m)(^|\s+)# .*", "", held).strip()] if words else []
        held = ""
    assert not held, f"a quote is not closed in {held}"
    return found
