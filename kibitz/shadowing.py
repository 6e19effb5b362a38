"""Our packages have common names. If a user's own module hides one, say so before it fails obscurely."""

import sys
from importlib.util import find_spec
from pathlib import Path

_PACKAGES = ("cardtable", "logparse", "stats", "reports")


def refuse_shadowed_packages() -> None:
    home = Path(__file__).resolve().parents[1]
    for name in _PACKAGES:
        loaded = sys.modules.get(name)
        spec = getattr(loaded, "__spec__", None) if loaded else find_spec(name)
        origin = spec.origin if spec else getattr(loaded, "__file__", None)
        if not origin or Path(origin).resolve() != home / name / "__init__.py":
            other = origin or next(iter(spec.submodule_search_locations or ()) if spec else iter(()), "another module")
            raise ImportError(
                f"kibitz has a package named {name!r}, but {other} is found first and hides it. "
                "Rename that, or run from another folder."
            )
