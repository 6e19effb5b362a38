"""What stands out in hold'em statistics. A habit is named only when its whole interval is clear of everyone's."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from stats.games.holdem.stakes import KINDS, label
from stats.summary.analysis import Finding
from stats.summary.findings import ENOUGH, rates

if TYPE_CHECKING:
    from stats.summary.summaries import Summary

_RATE = "big_blinds_per_100"
_HABITS = {
    "vpip": "plays {} of hands",
    "limp": "only calls in {} of unopened pots",
    "steal": "raises {} of unopened pots from late position",
    "three_bet": "re-raises {} of opening raises",
    "fold_to_three_bet": "folds to {} of 3-bets",
    "fold_to_steal": "gives up the blind to {} of steals",
    "fold_to_continuation_bet": "folds to {} of continuation bets",
    "went_to_showdown": "takes {} of flops to a showdown",
}
_CLEAR_GAP = 0.08  # a smaller difference in a rate may be certain, but is not worth reading
_FEWEST_ALL_INS = 10


def findings(summary: "Summary") -> Iterator[Finding]:
    """What stands out in hold'em statistics.

    Where the logs are somebody's own, what is found of them goes before what is found of their opponents.
    """
    for finding in (*_all_in_luck(summary), *_habits(summary)):
        passing = summary.heroes and finding.player not in summary.heroes
        yield finding._replace(weight=finding.weight / 3) if passing else finding
    yield from _heroes(summary) if summary.heroes else _winner(summary)


def habits(summary: "Summary", player: str) -> Iterator[str]:
    return rates(summary, player, _HABITS)


def _all_in_luck(summary: "Summary") -> Iterator[Finding]:
    for player, luck in summary.across("all_in_luck", _FEWEST_ALL_INS).items():
        if luck.above(0) or luck.below(0):
            gain = f"{abs(luck.value) * luck.n:,.0f} big blinds {'more' if luck.value > 0 else 'less'}"
            each = summary.quote("all_in_luck", luck)
            yield Finding(0.7, f"{player} took {gain} from all-ins than the cards were worth: {each} in each.", player)


def _habits(summary: "Summary") -> Iterator[Finding]:
    for name, habit in _HABITS.items():
        for player, own in summary.across(name, ENOUGH).items():
            everyone = (
                summary.split(None, name, "kind").get(summary.kinds[player])
                if summary.kinds
                else summary.get(None, name)
            )
            gap = abs(own.value - everyone.value) if everyone else 0
            if everyone and gap >= _CLEAR_GAP and (own.above(everyone) or everyone.above(own)):
                sentence = (
                    f"{player} {habit.format(summary.quote(name, own))}; for everyone it is {everyone.value:.1%}."
                )
                yield Finding(min(0.3 + gap * min(own.n / 200, 1), 0.75), sentence, player)


def _heroes(summary: "Summary") -> Iterator[Finding]:
    for hero in summary.heroes:
        by_kind = [(f" in {KINDS[kind]}", rate) for kind, rate in summary.split(hero, _RATE, "kind").items()]
        if not by_kind and (overall := summary.get(hero, _RATE)):
            by_kind = [("", overall)]
        for where, rate in by_kind:
            if rate.n < ENOUGH:
                continue
            verdict = "is winning" if rate.above(0) else "is losing" if rate.below(0) else "may be winning or losing"
            yield Finding(1.0, f"{hero} {verdict}{where}: {summary.quote(_RATE, rate)} big blinds per 100 hands.", hero)
        stakes = summary.split(hero, _RATE, "stake")
        for stake, own in stakes.items():
            if len(stakes) > 1 and own.n >= ENOUGH and own.below(0):
                rate_there = f"{summary.quote(_RATE, own)} big blinds per 100 hands"
                yield Finding(0.9, f"{hero} is losing at one stake ({label(stake)}): {rate_there}.", hero)


def _winner(summary: "Summary") -> Iterator[Finding]:
    win_rates = summary.across(_RATE, ENOUGH)
    if not win_rates:
        return
    player = next(player for player in summary.players if player in win_rates)
    sentence = f"{player} nets {summary.quote(_RATE, win_rates[player])} big blinds per 100 hands"
    sentence += f" in {summary.kind_of(player)}" * bool(summary.kinds)
    if not win_rates[player].above(0):
        yield Finding(0.8, f"{sentence}, but these hands are too few to show that anyone is a winner.", player)
    else:
        # Of forty players who only break even, one is expected to clear a 95% interval.
        caution = f" Among {len(win_rates):,} players, that may still be luck." * (len(win_rates) >= 10)
        yield Finding(1.0, f"{sentence}.{caution}", player)
