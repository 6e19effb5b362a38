"""Hold'em's statistics and models."""

from types import SimpleNamespace

from stats.analysis import Analysis, Cloning
from stats.holdem import findings, measures, observing

ANALYSIS = Analysis(
    measures=measures.MEASURES,
    breakdowns=measures.BREAKDOWNS,
    headline=("big_blinds_per_100", "vpip", "pfr", "three_bet", "aggression", "went_to_showdown"),
    observe=observing.observe,
    findings=findings.findings,
    models=(),
    scores={},
    evaluate=lambda *_: {},
    propose=lambda policy, *_: [policy],
    cloning=Cloning(
        lambda tables: SimpleNamespace(rows=tables["seats"].clear()), lambda *_: None, lambda rows, _: rows, 1
    ),
    most_hands_fitted=20_000,
    rivalry=0.0,
    games_a_second=4000,
    unit=(50.0, "big blinds per 100"),
)
