"""The move to make, with its reasons. Advice is worked out from a seat's view alone."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from cardtable.games.registry import GAMES
from cardtable.players.parameters import Parameters
from cardtable.players.schema import Strategy
from cardtable.players.search import SEARCHERS, Searcher
from cardtable.rules.game import View
from cardtable.runtime.records import Floats
from cardtable.runtime.wording import counted
from kibitz.live.asking import Choice
from kibitz.live.table_ui import TABLE_UIS, Reasons
from reports.replayer.scene import who
from stats.summary.analysis import ANALYSES

_SECONDS, _BATCHES, _OPTIONS_SHOWN = 1.5, 6, 5

parameters_in = cache(Parameters.load)


@dataclass(frozen=True)
class Advice:
    """A recommended move.

    `options` are the moves weighed, each with its value in the `measure`. `players` tells of known opponents.
    """

    choice: Choice
    reasons: Reasons
    measure: str
    options: Sequence[tuple[str, str]]
    players: Sequence[str]


def advise(game: str, view: View, names: Sequence[str], parameters: str = "bundled") -> Advice:
    """Recommend a move from a seat's view.

    Each opponent who has a clone in the parameter file is expected to play like it, in a share of the samples.
    """
    ui, strategy = TABLE_UIS[game], parameters_in(parameters)[game]
    ask, rivals = ui.ask(view), ui.rivals(view, len(names))
    expected = [names[seat] if names[seat] in strategy.clones() else strategy.against for seat in rivals]
    beliefs = {name: strategy.model_copy(update={"against": name}) for name in expected}
    searchers = {name: SEARCHERS[game](belief) for name, belief in beliefs.items()}
    moves, values = _weigh(view, [searchers[name] for name in expected])
    best, options = 0, []
    if len(moves) > 1:
        gains, means = values - values[:, :1], values.mean(axis=0)
        errors = gains.std(axis=0) / np.sqrt(len(gains))
        best = int((gains.mean(axis=0) - searchers[expected[0]].caution * errors).argmax())
        ranked = sorted(range(len(moves)), key=lambda place: (place != best, -means[place]))[:_OPTIONS_SHOWN]
        options = [(ask.choice(moves[place]).label, format(means[place], ui.measure_format)) for place in ranked]
    reasons = ui.reasons(view, moves[best], beliefs[expected[0]])
    if options and means.max() > means[best]:
        close = "Another move did a little better in the samples, but by no more than luck explains."
        reasons = replace(reasons, lines=[*reasons.lines, close])
    players = [_profile(game, strategy, seat, names[seat]) for seat in rivals if names[seat] in strategy.opponents]
    return Advice(ask.choice(moves[best]), reasons, ui.measure, options, players)


def warm_up_advice(game: str, parameters: str) -> None:
    """Load the kernels that advice needs."""
    rules = GAMES[game].rules()
    table = GAMES[game].table(rules, [""] * rules.players, 0, 0)
    for _ in range(rules.players + 1):
        if not table.over:
            view = table.view(table.to_move)
            advise(game, view, table.players, parameters)
            table.play(view.legal[-1])


def _weigh(view: View, searchers: Sequence[Searcher]) -> tuple[list[int], Floats]:
    """The moves worth trying, the heuristic's own first, and their values on the same samples."""
    stream = np.array([1], np.int64)  # so that one position always gets the same advice
    candidates = searchers[0].candidates(view, stream) if len(view.legal) > 1 else view.legal
    moves = [view.legal[view.legal.index(move)] for move in candidates]
    if len(moves) == 1:
        return moves, np.empty((0, 1))
    tried, runs = np.array(moves, np.int64), [searcher.trials(view, stream) for searcher in searchers]
    runs[0](tried, np.empty((0, len(moves))))  # loading the kernels is no thinking time
    size, deadline = -(-searchers[0].samples // (_BATCHES * len(runs))), time.monotonic() + _SECONDS
    batches: list[Floats] = []
    while len(batches) < _BATCHES * len(runs) and (not batches or time.monotonic() < deadline):
        for run in runs:
            batches.append(np.empty((size, len(moves))))
            run(tried, batches[-1])
    return moves, np.concatenate(batches)


def _profile(game: str, strategy: Strategy, seat: int, name: str) -> str:
    profile, analysis = strategy.opponents[name], ANALYSES[game]
    habits = [
        f"{analysis.measures[key].title}: {analysis.measures[key].show(profile.habits[key])}"
        for key in analysis.headline
        if key in profile.habits
    ]
    use = "The advice expects their clone" if profile.clone else "Too few for a clone"
    return ". ".join([f"{who(seat)} is known from {counted(profile.hands, 'hand')}", use, *habits]) + "."
