"""Oh Hell's positions and slips, in plain words."""

from cardtable.games.ohhell.kernels import beats, height, points
from cardtable.games.ohhell.players.tricks import expected_tricks
from cardtable.games.ohhell.view import OhHellView
from cardtable.rules.bits import suit_bits
from cardtable.rules.cards import CARDS, DECK, Card, cards_of
from cardtable.runtime.records import Floats, WeightTree
from cardtable.runtime.wording import counted
from stats.review.coach import Explanation


def circumstances(view: OhHellView) -> list[str]:
    sizes = "up to 5" if view.size <= 5 else "6 to 9" if view.size <= 9 else "10 or more"
    phrases, trumps = [f"in hands of {sizes} cards"], _trumps(view)
    if not view.bidding:
        need = _need(view)
        phrases.append(
            "while short of its bid" if need > 0 else "once past its bid" if need else "once its bid is made"
        )
        return phrases + ["when last to play"] * (len(view.trick) == view.players - 1)
    place = (view.seat - int(view.public["first"])) % view.players
    phrases += ["when first to bid"] * (place == 0) + ["when last to bid"] * (place == view.players - 1)
    phrases.append(f"with {'a' if any(card.rank in 'AKQ' for card in trumps) else 'no'} trump honour")
    phrases.append("with three trumps or more" if len(trumps) > 2 else "with at most two trumps")
    return [*phrases, f"with {'a' if _side_cards(view, 'A') else 'no'} side ace"]


def of_bid(view: OhHellView, played: int, better: int, values: WeightTree) -> Explanation:
    tricks = max(expected_tricks(values, view.held, view.public["trump"], view.players), 0)
    trumps, honours = (" ".join(map(str, cards)) for cards in (_trumps(view), _side_cards(view, "AK")))
    holding = (
        f"{f'{trumps} in' if trumps else 'no'} trumps and {f'{honours} outside' if honours else 'no side ace or king'}"
    )
    reason = f"with {holding}, such a hand takes about {tricks:.1f} of the {view.size} tricks"
    earlier = [bid for bid in view.bids if bid is not None]
    surplus = sum(earlier) - len(earlier) * view.size / view.players
    facts = [reason] * (abs(tricks - better) < abs(tricks - played))
    facts += [f"{sum(earlier)} had been bid by {len(earlier)} before it"] * (surplus * (played - better) >= 1)
    return Explanation("overbids" if played > better else "underbids", "; ".join(facts))


def of_lead(view: OhHellView, played: int, better: int) -> Explanation:
    above = [_higher_out(view, card) for card in (played, better)]
    if (played // 13 == view.trump) != (better // 13 == view.trump):
        fault = "leads trumps too readily" if played // 13 == view.trump else "is slow to lead trumps"
    elif above[0] != above[1]:
        fault = "leads too high" if above[0] < above[1] else "leads too low"
    else:
        fault = "leads the wrong suit"
    return Explanation(fault, f"{_standing(view)}; {_heights(view, played, better)}")


def of_following(view: OhHellView, played: int, better: int) -> Explanation:
    best, mine, other = CARDS[view.public["best"]], _called(view, played), _called(view, better)
    wins, could = (beats(int(card), int(best), view.public["trump"]) for card in (played, better))
    if wins != could:
        fault = "takes tricks that it should duck" if wins else "ducks tricks that it should take"
        facts = f"{mine} beats the {best}, where {other} stays under" if wins else f"{other} would beat the {best}"
        return Explanation(fault, f"{_standing(view)}, and {facts}")
    too_high = _strength(view, played) > _strength(view, better)
    if wins:
        fault = f"wins with too {'high' if too_high else 'low'} a card"
    else:
        fault = "throws away cards that it needs" if too_high and _need(view) > 0 else "keeps cards that it should shed"
    facts = f"{'both cards beat' if wins else 'neither card beats'} the {best}"
    return Explanation(fault, f"{_standing(view)}; {facts}; {_heights(view, played, better)}")


def prospects(view: OhHellView, played: int, better: int, values: Floats) -> str:
    """How often the bid is made after each move, from the points that followed."""
    bids = (played, better) if view.bidding else (view.bids[view.seat] or 0,) * 2
    rewards = [points(view.public["rules"], int(bid), int(bid)) for bid in bids]
    before, after = (values == rewards).mean(axis=0)
    if after >= before + 0.01:
        return f"the bid is then made {after:.0%} of the time, against {before:.0%}"
    if rewards[1] > rewards[0]:
        return f"it is made no more often, but scores {rewards[1]} against {rewards[0]}"
    return ""


def _heights(view: OhHellView, played: int, better: int) -> str:
    mine = f"{_called(view, played)} had {counted(_higher_out(view, played), 'higher card')} out against it"
    return f"{mine}, and {_called(view, better)} had {_higher_out(view, better) or 'none'}"


def _need(view: OhHellView) -> int:
    return int(view.public["bids"][view.seat] - view.public["taken"][view.seat])


def _standing(view: OhHellView) -> str:
    if (need := _need(view)) > 0:
        return f"the bid needed {need} of the last {counted(len(view.hand), 'trick')}"
    return "the bid was already lost" if need else "the bid allowed no more tricks"


def _trumps(view: OhHellView) -> list[Card]:
    return sorted(cards_of(view.held & suit_bits(view.public["trump"])), key=lambda card: -height(int(card)))


def _side_cards(view: OhHellView, ranks: str) -> list[Card]:
    return [card for card in view.hand if card.rank in ranks and card.suit != view.trump]


def _called(view: OhHellView, card: int) -> str:
    return f"the {CARDS[card]}" + " (a trump)" * (card // 13 == view.trump)


def _higher_out(view: OhHellView, card: int) -> int:
    unseen = DECK & ~(view.held | int(view.public["played"]) | 1 << int(view.public["turned"]))
    return sum(height(int(other)) > height(int(card)) for other in cards_of(unseen & suit_bits(card // 13)))


def _strength(view: OhHellView, card: int) -> tuple[bool, int]:
    return card // 13 == view.trump, height(int(card))
