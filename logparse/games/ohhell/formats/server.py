"""`ohhell-server`: the text that campbellsoup37's Java server writes, a file a game."""

from dataclasses import dataclass, field
from typing import NamedTuple

from logparse.games.ohhell.formats import is_server, two_decks
from logparse.grammar import GrammarError, choice, integer, literal, record
from logparse.pipeline.names import stem
from logparse.plugins import CARD, Card, Log, OhHellHand, file_format


class Turned(NamedTuple):
    card: Card


class Dealer(NamedTuple):
    seat: int


class Bids(NamedTuple):
    values: list[int]


class Trick(NamedTuple):
    """The cards in seat order, with None for a player who was removed."""

    cards: list[Card | None]
    winner: int


class Results(NamedTuple):
    """Each seat's tricks less its bid."""

    values: list[int]


_NUMBERS = (integer(signed=True, most_digits=3) << ":").many(1)
_LINE = choice(
    record(Turned, "TRUMP:{card}", card=CARD),
    record(Dealer, "DEALER:{seat}", seat=integer("a seat", most_digits=2)),
    record(Bids, "BIDS:{values}", values=_NUMBERS),
    record(Trick, "TRICK:{cards}{winner}", cards=((CARD | literal("0")) << ":").many(1), winner=integer("a seat")),
    record(Results, "RESULTS:{values}", values=_NUMBERS),
)


@dataclass
class Deal:
    line: int
    turned: Card | None = None
    dealer: int | None = None
    bids: list[int] = field(default_factory=list)
    tricks: dict[int, Trick] = field(default_factory=dict)  # by line
    results: list[int] = field(default_factory=list)
    damaged: bool = False


def read(log: Log) -> None:
    players, deals = _deals(log)
    decks = 1 + any(_needs_two_decks(deal) for deal in deals)
    for deal in deals:
        if deal.damaged:
            continue
        if not deal.results:
            log.skip("an unfinished hand")
        elif len(players) < 2 or 0 < len(deal.bids) < len(players):
            log.skip("a hand with a player missing")
        else:
            with log.reading(deal.line):
                log.add(deal.line, _described(log, deal, players, decks))


def _deals(log: Log) -> tuple[list[str], list[Deal]]:
    names: list[str] = []
    deals: list[Deal] = []
    for line, text in enumerate(map(str.strip, log.text.split("\n")), 1):
        try:
            statement = _LINE.parse(text.upper().replace(" ", ""))
        except GrammarError as error:
            if not deals and text.endswith(":"):
                names = text.split(":")[:-1]
            elif text and deals and not deals[-1].results and not deals[-1].damaged:
                log.error(line, error.cause, error.column)
                deals[-1].damaged = True
            elif text:
                log.stray()
            continue
        if isinstance(statement, Turned) or not deals or deals[-1].results:
            deals.append(Deal(line))
        match statement:
            case Turned(card):
                deals[-1].turned = card
            case Dealer(seat):
                deals[-1].dealer = seat
            case Bids(values):
                deals[-1].bids = values
            case Trick():
                deals[-1].tricks[line] = statement
            case Results(values):
                deals[-1].results = values
    return log.players(names or max((len(deal.results) for deal in deals), default=0)), deals


def _needs_two_decks(deal: Deal) -> bool:
    cards = [deal.turned, *(card for trick in deal.tricks.values() for card in trick.cards if card is not None)]
    return len(set(cards)) < len(cards) or (sum(deal.bids) + sum(deal.results)) * len(deal.bids) >= 52


def _described(log: Log, deal: Deal, players: list[str], decks: int) -> OhHellHand:
    seats, winners = len(players), [trick.winner for trick in deal.tricks.values()]
    tricks = [[card for card in trick.cards if card is not None] for trick in deal.tricks.values()]
    if deal.turned is None or deal.dealer is None or not deal.bids:
        raise ValueError("this hand lacks its TRUMP, DEALER or BIDS line")
    if {len(deal.bids), len(deal.results), *map(len, tricks)} != {seats} or max([deal.dealer, *winners]) >= seats:
        raise ValueError(f"expected a bid, a card in each trick and a result for each of {seats} seats")
    taken = [bid + result for bid, result in zip(deal.bids, deal.results, strict=True)]
    if any(winners.count(seat) > tricks_taken for seat, tricks_taken in enumerate(taken)):
        raise ValueError("the RESULTS give a seat fewer tricks than it won")
    leaders = [(deal.dealer + 1) % seats, *winners]
    two_decks.check(tricks, leaders, deal.turned, decks)
    odd = False
    for line, trick, leader, won in zip(deal.tricks, tricks, leaders, winners, strict=False):
        if won != (due := two_decks.winner(trick, leader, deal.turned)):
            log.warn(line, f"seat {won} is given this trick, which is seat {due}'s by the rules; it counts as logged")
            odd = True
    whole = decks == 1 and len(tricks) == sum(taken) and not odd
    return OhHellHand(
        players=players,
        rules=f"squared,decks={decks}",
        time=int(name) / 1000 if (name := stem(log.path)).isdecimal() and len(name) == 13 else None,
        trump=deal.turned.suit,
        turned=deal.turned,
        leader=leaders[0],
        bids=deal.bids,
        tricks=two_decks.as_played(tricks, leaders) if whole else (),
        size=sum(taken),
        taken=taken,
    )


FORMAT = file_format("ohhell-server", "campbellsoup37's Oh Hell server, a file a game", [OhHellHand], is_server, read)
