"""What stands out in Oh Hell statistics. A difference is named only when the intervals do not overlap."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from stats.summary.analysis import Finding
from stats.summary.findings import ENOUGH, extremes, nearly_always_at_most

if TYPE_CHECKING:
    from stats.summary.summaries import Summary


def findings(summary: "Summary") -> Iterator[Finding]:
    yield from _bidders(summary)
    for bidder in summary.across("exact"):
        yield from _lean(summary, bidder)
        yield from _weakest_size(summary, bidder)
    player, whose = summary.subject
    hook = summary.get(player, "hook_cost")
    if hook and hook.n >= ENOUGH and hook.above(0):
        cost = summary.quote("hook_cost", hook)
        yield Finding(0.55, f"{whose}, bidding last, under the hook, costs {cost} points a hand.")
    ace, trumps = summary.split(player, "side_wins", "rank").get(12), summary.split(player, "trump_wins", "rank")
    if ace and 0 in trumps and trumps[0].n >= ENOUGH:
        yield Finding(
            0.5,
            f"{whose}, a side ace takes a trick {summary.quote('side_wins', ace)} of the time, and the two of "
            f"trumps {summary.quote('trump_wins', trumps[0])}. Counting aces and trumps gives each a whole trick.",
        )


def habits(summary: "Summary", player: str) -> Iterator[str]:
    bids = {bid: one.n for bid, one in summary.split(player, "exact", "bid").items()}
    if (hands := sum(bids.values())) >= ENOUGH:
        usual = max(bids, key=bids.__getitem__)
        yield f"bids {usual} in {bids[usual] / hands:.0%} of hands"
        if (most := nearly_always_at_most(summary.split(player, "exact", "bid"))) > usual:
            yield f"seldom bids over {most}"
    surplus = summary.get(player, "surplus")
    if surplus and surplus.n >= ENOUGH and (surplus.above(0.1) or surplus.below(-0.1)):
        yield f"takes {abs(surplus.value):.1f} tricks {'more' if surplus.value > 0 else 'fewer'} than it bids"


def _bidders(summary: "Summary") -> Iterator[Finding]:
    ranked = summary.across("exact", ENOUGH) or summary.across("exact")
    if not ranked:
        return
    (best, high), (worst, low) = next(iter(ranked.items())), next(reversed(ranked.items()))
    sentence = f"{best} makes {summary.quote('exact', high)} of its bids"
    if high.above(low):
        yield Finding(1.0, f"{sentence}; {worst} makes only {summary.quote('exact', low)}.", best)
    else:
        doubt = ", which these hands cannot tell from the other players' rates" * (len(ranked) > 1)
        yield Finding(0.8, f"{sentence}{doubt}.", best)


def _lean(summary: "Summary", player: str) -> Iterator[Finding]:
    over, under = summary.get(player, "over"), summary.get(player, "under")
    if not over or not under:
        return
    for more, less, way in ((over, under, "high"), (under, over, "low")):
        if more.above(less):
            yield Finding(
                min(0.45 + (more.value - less.value) * min(more.n / 200, 1), 0.95),
                f"{player} bids too {way} in {summary.quote('over', more)} of hands, and misses the other way in "
                f"only {less.value:.1%}.",
                player,
            )


def _weakest_size(summary: "Summary", player: str) -> Iterator[Finding]:
    sizes = summary.split(player, "exact", "size")
    if found := extremes(sizes):
        worst, best = found
        yield Finding(
            0.3 + (sizes[best].value - sizes[worst].value) / 3,
            f"{player} makes {summary.quote('exact', sizes[worst])} of its bids with {worst} cards, against "
            f"{sizes[best].value:.1%} with {best}.",
            player,
        )
