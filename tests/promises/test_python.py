"""The promised Python names, their arguments, and what they give."""

from importlib import import_module
from pkgutil import resolve_name

import polars as pl
import pytest

import cardtable
import kibitz
from logparse import grammar
from tests.promises.checks import FIRST, broken
from tests.promises.promised import EVENTS, GAMES, PYTHON, VIEWS
from tests.support import EXAMPLES, SAMPLES, oracle


def bare(name):
    return name.partition("(")[0]


def gives(module, results):
    """What is broken of the results, which are by name. Every name that the page says more of needs one."""
    promised = {bare(name): paths for name, paths in PYTHON[module].items() if paths}
    return {name: faults for name, paths in promised.items() if (faults := broken(paths, *results[name]))}


@pytest.mark.parametrize("name", PYTHON)
def test_a_module_offers_the_promised_names_and_no_others(name):
    if "openspiel" in name:
        oracle("pyspiel")
    module = import_module(name)
    assert broken(PYTHON[name], module) == {}
    assert set(module.__all__) == {bare(one).partition(".")[0] for one in PYTHON[name]}


@pytest.mark.slow
def test_what_the_front_door_gives(tmp_path):
    logs = kibitz.read(FIRST / "events", SAMPLES / "cribbage-melbourne")
    cribbage = kibitz.Selection(games="cribbage", players="random")
    few = kibitz.read(SAMPLES / "cribbage-melbourne")
    plan = kibitz.Plan(game="cribbage", entrants={"a": "baseline", "b": "random"}, games=2)
    results = {
        "read": logs,
        "read_with_grammar": kibitz.read_with_grammar(EXAMPLES / "access.log", grammar=EXAMPLES / "access_log.py"),
        "statistics": kibitz.statistics(logs, parameters=FIRST / "strategy.json", selection=cribbage),
        "review": kibitz.review(logs, selection=cribbage, budget=0.3),
        "compare": kibitz.compare("random", "heuristic", logs, selection=cribbage, budget=0.3),
        "audit": kibitz.audit(few, budget=0.1),
        "tune": kibitz.tune(few, start="untuned", budget=0),
        "run": kibitz.run(SAMPLES / "gin-monash", output=tmp_path / "run", budget=0, review_budget=0),
        "diff": kibitz.diff(few, few),
        "evaluate": kibitz.evaluate("bundled", few),
        "match": kibitz.match("cribbage", ["baseline", "random"], games=2),
        "tournament": kibitz.tournament(plan, tmp_path / "cup"),
        "standings": kibitz.standings(tmp_path / "cup"),
    }
    assert gives("kibitz", {name: [result] for name, result in results.items()}) == {}
    assert list(results["review"]) == list(results["compare"]) == ["cribbage"]
    assert list(results["review"]["cribbage"].players) == ["random"]
    assert results["standings"] == results["tournament"]


def test_events_are_of_the_promised_classes_and_have_their_tables_columns():
    logs = kibitz.read(FIRST / "events", SAMPLES / "gin-eaai")
    one_of_each = {type(event): event for event in logs.events()}
    assert set(map(resolve_name, EVENTS)) == set(one_of_each)
    for game, tables in logs.tables.items():
        for name, rows in tables.items():
            assert any(not broken(rows.columns, event) for event in one_of_each.values()), (game, name)


def test_python_converts_as_the_command_does(cli, tmp_path):
    files = kibitz.convert(kibitz.read(FIRST / "events"), tmp_path / "python")
    written = cli("convert", FIRST / "events", "-o", tmp_path / "command", "--workers", 1, "--json").json
    assert len(files) == len(written["outputs"]["logs"]) == len(GAMES)
    assert all(file.read_bytes() == (tmp_path / "command" / file.name).read_bytes() for file in files)
    with pytest.raises(kibitz.UsageError, match="is one of the inputs"):
        kibitz.convert(kibitz.read(files[0]), tmp_path / "python")


def test_a_slip_in_a_selection_is_refused():
    with pytest.raises(kibitz.UsageError, match="did you mean 'gin'"):
        kibitz.Selection(games="gim")
    with pytest.raises(kibitz.UsageError, match="did you mean 'Ann'"):
        kibitz.audit(kibitz.read(FIRST / "logs"), selection=kibitz.Selection(opponents="Anne"))


def test_what_a_bot_is_given():
    given = {}

    class Keeper:
        def __init__(self, _seed):
            pass

        def begin(self, start):
            given["Start"] = [start]

        def choose(self, view):
            given[type(view).__name__] = [view]
            return view.legal[0]

    for game in GAMES:
        others = ["baseline"] * (2 if game == "ohhell" else 1)
        rules = {"ohhell": "sizes=2", "gin": "most_hands=1", "cribbage": "most_hands=1"}.get(game, "")
        kibitz.match(game, [kibitz.Entrant("keeper", Keeper), *others], games=1, rules=rules)
    ace, five = cardtable.Card.named("AS"), cardtable.Card.named("5C")
    given |= dict.fromkeys(["Card", "Card.named"], (ace,))
    given |= dict.fromkeys(["Pair", "Pair.of"], (cardtable.Pair.of(ace, five),))
    assert gives("cardtable", given) == {}
    for game, view in zip(GAMES, ["OhHellView", "GinView", "CribbageView", "HoldemView"], strict=True):
        assert broken(VIEWS[game], *given[view]) == {}
    assert (ace, ace.rank, ace.suit, cardtable.CARDS[ace]) == (39, "A", cardtable.Suit.SPADES, ace)
    assert cardtable.deadwood(cardtable.bits_of([ace, five])) == 6


def test_what_a_grammar_gives():
    number = grammar.record(dict, "n={n}", n=grammar.integer())
    lines, records = grammar.Lines(number), grammar.Records(number)
    parsed, failed = records.read(["n=1", "n=x"])
    results = {
        "Grammar": number,
        "Lines": lines,
        "ParsedLines": lines.read(pl.DataFrame({"text": ["n=1"]})),
        "Records": records,
        "Parsed": parsed,
        "Failed": failed,
        "GrammarError": lines.error("n=x"),
    }
    assert gives("logparse.grammar", {name: [result] for name, result in results.items()}) == {}
