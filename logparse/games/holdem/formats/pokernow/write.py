"""Writing a hand as PokerNow's rows. They are oldest first, since a log is written as it is played."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from cardtable.games.holdem.events import Act, Action, Board, Forced, Post, Show
from cardtable.rules.cards import Card
from cardtable.rules.events import Event
from logparse.formats.interface import Naming
from logparse.games.holdem import transcript as t
from logparse.games.holdem.accounts import POKERNOW
from logparse.games.holdem.formats.pokernow import sentences as s
from logparse.games.holdem.formats.pokernow.read import ROWS_A_HAND
from logparse.games.holdem.formats.written import Written
from logparse.games.holdem.transcript import millionths, packed, spelled
from logparse.pipeline import names


def opening(naming: Naming) -> str:
    return "".join([f"{','.join(s.ROWS.columns)}\n", *(f'"{line}",,0\n' for line in naming.note.splitlines())])


def write_game(events: Sequence[Event], naming: Naming) -> Mapping[str, str]:
    hand = Written("pokernow", events, holds_bounties=True)
    hand.refuse_names(") | #")
    hand.refuse_room_money()
    hand.refuse_unknown_board()
    hand.refuse("a third run-out", any(board.run > 2 for board in hand.boards))
    at, first = f"{hand.time(naming):%Y-%m-%dT%H:%M:%S}.000Z", (hand.deal.game_id + 1) * ROWS_A_HAND
    stakes = _stakes(hand)
    rows = (
        f'"{entry.replace(chr(34), chr(34) * 2)}",{at},{order}\n'
        for order, entry in enumerate([*stakes, *_entries(hand, naming), *_bounties(hand)], first - len(stakes))
    )
    return {f"{names.file_stem(naming.stem)}.csv": "".join(rows)}


def _stakes(hand: Written) -> list[str]:
    """Entries that announce the blinds, if the hand's own posts do not show them."""
    blinds = {Forced.SMALL_BLIND: hand.deal.small_blind, Forced.BIG_BLIND: hand.deal.big_blind}
    in_full = {(post.kind, post.amount) for post in hand.posts if post.amount < hand.stack(post.seat)}
    if in_full >= blinds.items():
        return []
    return [s.ENTRIES.show(s.BlindChange(kind, millionths(size), millionths(size))) for kind, size in blinds.items()]


def _bounties(hand: Written) -> Iterator[str]:
    owed = {result.seat: result.bounty for result in hand.results if result.bounty > 0}
    for payer in hand.results:
        left = -payer.bounty
        for winner, due in owed.items():
            if (amount := min(left, due)) > 0:
                left, owed[winner] = left - amount, due - amount
                yield f'"{hand.names[payer.seat]}" paid {spelled(amount)} for the 7-2 bounty to "{hand.names[winner]}"'


def _listed(cards: Sequence[Card]) -> str:
    return ", ".join(s.CARD_NAMES[card] for card in cards)


def _entries(hand: Written, naming: Naming) -> Iterator[str]:
    deal, show = hand.deal, s.ENTRIES.show
    number = deal.number if deal.site == POKERNOW and deal.number else hand.made_up_id(naming)
    yield show(
        s.Starts(deal.game_id + 1, f" ({str(deal.limit).title()} Texas Hold'em) ", number, hand.names[deal.button])
    )
    seats = (f'#{seat + 1} "{name}" ({spelled(hand.stack(seat))})' for seat, name in enumerate(hand.names))
    yield f"Player stacks: {' | '.join(seats)}"
    # A log is one player's view.
    own = (one.cards for one in hand.seats if one.seen_dealt and one.player in naming.players[:1])
    yield from (show(s.Own(packed(cards))) for cards in own if cards)
    blinds = [Decimal()] * deal.players
    for event in hand.events:
        match event:
            case Post():
                live = event.kind >= Forced.SMALL_BLIND
                blinds[event.seat] += event.amount * live
                amount = blinds[event.seat] if live else event.amount
                yield show(s.Posts(hand.names[event.seat], event.kind, millionths(amount), None))
            case Action(kind=Act.FOLD | Act.CHECK):
                yield show(s.Passes(hand.names[event.seat], t.FOLD if event.kind == Act.FOLD else t.CHECK))
            case Action():
                verb = "raises to" if event.kind == Act.RAISE else f"{event.kind}s"
                yield f'"{hand.names[event.seat]}" {verb} {spelled(event.total)}{" and go all in" * event.all_in}'
            case Board():
                street = event.street.name.title() + " (second run)" * (event.run > 1)
                yield f"{street}: {_listed(hand.board_before(event))} [{_listed(event.cards)}]"
            case Show():
                yield show(s.Shows(hand.names[event.seat], packed(event.cards)))
    for name, result in zip(hand.names, hand.results, strict=True):
        if result.returned:
            yield show(s.Refund(millionths(result.returned), name))
        if result.won:
            yield f'"{name}" collected {spelled(result.won)} from pot'
    yield show(s.Ends(deal.game_id + 1))
