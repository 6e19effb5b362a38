"""Small inputs that are easy to refuse or misread, each in a folder of `cases/`.

A case's `logs/` are given to `kibitz stats --json`. Its `case.json` says what it is `about`. It may have `want`, a
part of the JSON in which null stands for an absent key; the number of `errors`; a pattern for what kibitz `says`;
and further `args`.
"""

import json
import re
from decimal import Decimal, InvalidOperation
from pathlib import Path

import pytest

CASES = sorted(Path(__file__).with_name("cases").iterdir())


def part(printed, like):
    """As much of the printed JSON as a case asks about, with numbers comparable however they are spelled."""
    if isinstance(like, dict) and isinstance(printed, dict):
        return {key: part(printed.get(key), inner) for key, inner in like.items()}
    try:
        return Decimal(str(printed))
    except InvalidOperation:
        return printed


@pytest.mark.parametrize("folder", CASES, ids=lambda folder: folder.name)
def test_a_case_gives_its_result(folder, cli, monkeypatch):
    monkeypatch.chdir(folder)
    case = json.loads((folder / "case.json").read_text(encoding="utf-8"))
    ran = cli("stats", "logs", "--json", "--workers", 1, *case.get("args", []))
    problems, wanted = ran.json["problems"], case.get("want", {})
    assert part(ran.json, wanted) == part(wanted, wanted), case["about"]
    if "errors" in case:
        assert sum(problem["severity"] == "error" for problem in problems) == case["errors"], problems
    if "says" in case:
        said = " ".join([*(problem["message"] for problem in problems), *ran.err.split()])
        assert re.search(case["says"], said, re.IGNORECASE)
