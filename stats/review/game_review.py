"""The whole review of some logs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from cardtable.runtime.progress import Progress, quietly
from cardtable.runtime.wording import counted
from cardtable.runtime.workers import Workers, side_by_side
from logparse.tables import EventTables
from stats.logged_rules import ChosenRules, choose_rules
from stats.review.auditing import audit
from stats.review.coach import COACHES
from stats.review.data import ReviewData
from stats.review.options import ReviewOptions
from stats.review.player_reviews import review_players
from stats.review.remedies import with_remedies
from stats.review.results import Review
from stats.summary.analysis import ANALYSES
from stats.summary.selection import by_kind, commonest_kind

# Shares of the budget. Only a game that has advice spends anything on it.
_GRADING, _AUDIT, _REMEDIES, _ADVICE = 0.65, 0.25, 0.1, 0.25


def review(
    tables: Mapping[str, EventTables],
    options: ReviewOptions,
    players: Sequence[str],
    hands: Mapping[str, Mapping[str, int]],
) -> dict[str, Review]:
    """Review the players named, or else the main ones. `hands` counts each one's, where the tables are a sample."""
    portable = replace(options, workers=Workers(1), progress=quietly)
    jobs = [
        partial(_of_game, rules, dict(tables[game]), portable, players, hands.get(game, {}))
        for game, rules in choose_rules(tables, options.rules, players).items()
    ]
    return {one.game: one for one in side_by_side(jobs, options.workers, options.progress, "Reviewing the games")}


def _of_game(
    rules: ChosenRules,
    tables: EventTables,
    options: ReviewOptions,
    players: Sequence[str],
    hands: Mapping[str, int],
    workers: Workers,
    progress: Progress,
) -> Review:
    game, options = rules.game, replace(options, workers=workers, progress=progress)
    tables, remarks = _of_one_kind(game, tables, players)
    data, hands = ReviewData(game, tables, options), {} if remarks else hands
    player_reviews, audited = review_players(data, players, hands, _GRADING), audit(data, players, _AUDIT)
    for name, its in player_reviews.items() if rules.playable else ():
        options.tell(game, "trying remedies")
        seconds = _REMEDIES * options.budget / len(player_reviews)
        player_reviews[name] = replace(its, leaks=with_remedies(data, name, its.leaks, rules.rules, seconds))
    options.tell(game, "testing advice")
    seconds = _ADVICE * options.budget
    advice = COACHES[game].advice(tables, rules.text, options.parameters[game], seconds, options.seed, workers)
    seated = set(tables["seats"]["player"].unique())
    for player in (one for one in players if player_reviews and one in seated and one not in player_reviews):
        remarks.append(f"No hand of {player}'s could be graded: that takes {COACHES[game].scope}.")
    return Review(game, rules, player_reviews, audited, advice, remarks)


def _of_one_kind(game: str, tables: EventTables, players: Sequence[str]) -> tuple[EventTables, list[str]]:
    """The hands of the kind that the players have most of, and a remark if there are others."""
    analysis = ANALYSES[game]
    kinds = by_kind(tables, analysis.kind)
    if len(kinds) == 1:
        return tables, []
    kind = commonest_kind(kinds, players)
    others = counted(len(tables["deals"]) - len(kinds[kind]["deals"]), "hand")
    remark = f"This review is of {analysis.breakdowns['kind'].label(kind)}, and leaves out {others} of other kinds."
    return kinds[kind], [f"{remark} `--where` chooses by `unit`."]
