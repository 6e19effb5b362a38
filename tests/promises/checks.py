"""Holding real objects and output to what is promised of them."""

import inspect
import re
from collections.abc import Mapping

from tests.support import ROOT

FROZEN = ROOT / "tests" / "promises" / "frozen"
FIRST = FROZEN / "0.1.0"


def broken(paths, *samples):
    """What is wrong with each path. One is kept if some sample has it, in each of the places that it stands for."""
    faults = {path: [_fault(path, sample) for sample in samples] for path in paths}
    return {path: found[0] for path, found in faults.items() if all(found)}


def _fault(path, sample):
    route, bracket, arguments = path.partition("(")
    reached = [sample]
    try:
        for step in re.findall(r"\[\]|\w+", route):
            reached = [inner for outer in reached for inner in _within(outer, step)]
    except (KeyError, AttributeError, TypeError) as error:
        return repr(error)
    if not reached:
        return "the sample has no such thing to look at"
    return _signature_fault(reached[0], arguments[:-1]) if bracket else ""


def _within(outer, step):
    if step == "[]":
        assert not isinstance(outer, str | Mapping), "a list has become something else"
        return list(outer)
    if isinstance(outer, Mapping):
        return list(outer.values()) if step.isupper() else [outer[step]]
    return [getattr(outer, step)]


def _signature_fault(function, arguments):
    """Every call that the promised signature allows must still mean the same."""
    promised = inspect.signature(eval(f"lambda {arguments}: None")).parameters
    real = inspect.signature(function).parameters
    for place, (name, one) in enumerate(promised.items()):
        if name not in real:
            return f"it takes no {name}"
        if one.kind != one.KEYWORD_ONLY and (list(real).index(name), real[name].kind) != (place, one.kind):
            return f"{name} is passed in another way"
        if one.default is not one.empty and real[name].default is one.empty:
            return f"{name} is now required"
        if one.default not in (one.empty, ...) and one.default != real[name].default:
            return f"{name} is now {real[name].default!r} by default"
    added = [one for name, one in real.items() if name not in promised]
    required = [one.name for one in added if one.default is one.empty and not str(one).startswith("*")]
    return f"it now requires {required}" if required else ""


def contents(folder):
    """Every file's bytes, and every folder."""
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in folder.rglob("*")}
