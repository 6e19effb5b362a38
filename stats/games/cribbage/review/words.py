"""Cribbage's positions and slips, in plain words."""

from cardtable.games.cribbage.kernels import pair_cards
from cardtable.games.cribbage.players import discarding, pegging
from cardtable.games.cribbage.scoring import one, pips, ranks_of
from cardtable.games.cribbage.view import CribbageView
from cardtable.rules.cards import CARDS, in_rank_order
from cardtable.runtime.records import WeightTree
from cardtable.runtime.wording import counted
from stats.review.coach import Explanation

_MORE_RISK = 0.15  # in points: a difference that is worth naming


def circumstances(view: CribbageView) -> list[str]:
    phrases = ["as dealer" if view.seat == view.dealer else "as non-dealer"]
    if view.discarding:
        return [*phrases, f"with {'a' if any(card.rank == '5' for card in view.hand) else 'no'} five in hand"]
    count = view.count
    return [*phrases, "on the lead" if not count else "on a count below 15" if count < 15 else "on a count from 15"]


def of_discard(view: CribbageView, played: int, better: int, cribs: WeightTree) -> Explanation:
    dealing = view.seat == view.dealer
    mine, other = (discarding.keeping(view.held, pair_cards(move), dealing, cribs) for move in (played, better))
    kept = [in_rank_order(view.held & ~pair_cards(move)) for move in (played, better)]
    in_crib = [one.own_crib + one.their_crib for one in (mine, other)]
    hand_loss, crib_loss = other.expected_hand - mine.expected_hand, (in_crib[1] - in_crib[0]) * (1 if dealing else -1)
    if max(hand_loss, crib_loss) <= 0 or hand_loss + crib_loss <= 0:
        fault = "keeps cards that peg badly"
    elif hand_loss >= crib_loss:
        fault = "breaks up its best hand"
    else:
        fault = "starves the crib" if dealing else "feeds the crib"
    hands = f"with the starter, {kept[0]} averages {mine.expected_hand:.1f}"
    hands += f" and {kept[1]} averages {other.expected_hand:.1f}"
    whose = "its own" if dealing else "the opponent's"
    crib = f"{whose} crib would average {in_crib[1]:.1f}, against {in_crib[0]:.1f}"
    return Explanation(fault, "; ".join([hands] * (hand_loss >= 0.1) + [crib] * (crib_loss >= 0.1)))


def of_play(view: CribbageView, played: int, better: int) -> Explanation:
    public, ranks = view.public, ranks_of(view.held)
    possible, options = pegging.possible_ranks(public, view.held, view.laid), (played % 13, better % 13)
    points = [int(pegging.plain(public["line"], view.count, rank, ranks - one(rank)).points) for rank in options]
    ahead = [pegging.foresight(public, rank, ranks - one(rank), possible) for rank in options]
    card, other = CARDS[played], CARDS[better]
    replies = f"they could expect {ahead[0].reply:.1f} on the reply, against {ahead[1].reply:.1f} after the {other}"
    if points[0] < points[1]:
        return Explanation(
            "passes up points", f"the {other} would peg {points[1]}, and the {card} pegs {points[0] or 'nothing'}"
        )
    if points[0] > points[1]:
        reason = f"the {card} pegs {counted(points[0], 'point')}, but {replies}"
        return Explanation("takes points that cost more", reason * (ahead[0].reply >= ahead[1].reply + _MORE_RISK))
    if ahead[0].reply >= ahead[1].reply + _MORE_RISK:
        return Explanation(
            "leaves easy replies", f"the {card} makes the count {view.count + pips(played % 13)}: {replies}"
        )
    answers = f"the cards left would answer for {ahead[0].answer:.1f}, against {ahead[1].answer:.1f} after the {other}"
    reason = f"after the {card} {answers}" * (ahead[0].answer + 0.1 <= ahead[1].answer)
    return Explanation("pegs its cards in the wrong order", reason)
