"""The whole review of one game's logs."""

from collections.abc import Mapping, Sequence

from logparse.tables import Tables
from stats.review.auditing import audit
from stats.review.coach import COACHES
from stats.review.coaching import coach_players
from stats.review.effort import Effort
from stats.review.results import Review

# Shares of the budget.
_GRADING, _AUDIT, _ADVICE = 0.7, 0.3, 0.25


def review(game: str, tables: Tables, effort: Effort, players: Sequence[str], hands: Mapping[str, int]) -> Review:
    """Of the players named, or else the main ones. `hands` counts each one's, where the tables are only a sample."""
    coachings = coach_players(game, tables, effort.share(_GRADING), players, hands)
    audited = audit(game, tables, effort.share(_AUDIT), players)
    effort.tell(game, "testing advice")
    advice = COACHES[game].advice(tables, effort.parameters[game], _ADVICE * effort.budget, effort.seed, effort.workers)
    return Review(game, coachings, audited, advice)
