"""Rules of thumb for Oh Hell's leaks."""

from collections.abc import Callable, Mapping

from cardtable.games.ohhell.players.strategy import OhHellPolicy, TrickValues
from cardtable.games.ohhell.players.tricks import RANKS_BY_HEIGHT
from stats.review.coach import RuleToTry

Change = Callable[[OhHellPolicy], OhHellPolicy]

_BIDS = ("overbids", "underbids")
_LEADS = (
    *("leads too high", "leads too low", "leads the wrong suit"),
    *("leads trumps too readily", "is slow to lead trumps"),
)
_FOLLOWING = (
    *("takes tricks that it should duck", "ducks tricks that it should take", "wins with too high a card"),
    *("wins with too low a card", "throws away cards that it needs", "keeps cards that it should shed"),
)


def _setting(table: str, **weights: float) -> Change:
    return lambda policy: policy.model_copy(update={table: getattr(policy, table).model_copy(update=weights)})


def _leaning(tricks: int) -> Change:
    return _setting("bid", small_hands=tricks, middling_hands=tricks, large_hands=tricks)


def _counting(trumps: Mapping[str, float], others: Mapping[str, float]) -> Change:
    def by_rank(values: Mapping[str, float]) -> dict[str, tuple[float, ...]]:
        return {rank: (sum(one for ranks, one in values.items() if rank in ranks),) * 3 for rank in RANKS_BY_HEIGHT}

    tricks = TrickValues.model_validate({"trump_cards": by_rank(trumps), "side_cards": by_rank(others)})
    return lambda policy: policy.model_copy(update={"tricks": tricks})


def _leading(table: str, strength: float, ace: float = 0.0) -> Change:
    return _setting(table, lead_strength=strength, lead_trump=0.0, lead_ace=ace)


def _following(table: str, beats: float, beating: float, losing: float) -> Change:
    return _setting(table, beats=beats, beating_strength=beating, losing_strength=losing, trump=0.0, beating_last=0.0)


RULES_TO_TRY = (
    *(RuleToTry(f"bid {tricks} less than now", _BIDS[:1], _leaning(-tricks)) for tricks in (1, 2)),
    *(RuleToTry(f"bid {tricks} more than now", _BIDS[1:], _leaning(tricks)) for tricks in (1, 2)),
    RuleToTry("bid one for each trump from the ten up, and each side ace", _BIDS, _counting({"TJQKA": 1}, {"A": 1})),
    RuleToTry(
        "count a trump from the ten up as a trick, another trump as 0.4, a side ace as 0.7 and a side king as 0.4, "
        "and bid the nearest number",
        _BIDS,
        _counting({"TJQKA": 1, "23456789": 0.4}, {"A": 0.7, "K": 0.4}),
    ),
    RuleToTry("while short of the bid, lead the highest card, trumps first", _LEADS, _leading("seeking", 1)),
    RuleToTry("while short of the bid, lead an ace, or else the lowest side card", _LEADS, _leading("seeking", -1, 2)),
    RuleToTry("once the bid is made, lead the lowest side card", _LEADS, _leading("ducking", -1)),
    RuleToTry(
        "while short of the bid, play the lowest card that wins so far, or else the lowest",
        _FOLLOWING,
        _following("seeking", 2, -1, -1),
    ),
    RuleToTry(
        "while short of the bid, play the highest card that wins so far, or else the lowest",
        _FOLLOWING,
        _following("seeking", 2, 1, -1),
    ),
    RuleToTry(
        "once the bid is made, play the highest card that loses, or else the lowest",
        _FOLLOWING,
        _following("ducking", -2, -1, 1),
    ),
)
