"""`cribbage-pgn`: games with tags as in chess, and numbered deals. Seat 0 is the first dealer."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cardtable.games.cribbage.rules import STANDARD
from logparse.games.cribbage.formats import is_pgn
from logparse.grammar import GrammarError, integer, literal, record
from logparse.plugins import CARD, Card, CribbageHand, Log, file_format


class Deal(NamedTuple):
    """A deal's cards and logged points. A game's last one lacks the points that came after its end."""

    dealt_0: list[Card]
    laid_0: list[Card]
    shown_0: int | None
    dealt_1: list[Card]
    laid_1: list[Card]
    shown_1: int | None
    crib: int | None
    starter: Card
    heels: int | None
    plays: list[Card] | None
    pegged: list[int] | None


_CARDS, _POINTS = (" " >> CARD).many(1), integer("points", most_digits=2)
_DEAL = record(
    Deal,
    "H1{dealt_0} D1{laid_0}{shown_0} H2{dealt_1} D2{laid_1}{shown_1}{crib} C {starter}{heels}{plays}{pegged}",
    **dict.fromkeys(("dealt_0", "laid_0", "dealt_1", "laid_1"), _CARDS),
    shown_0=(" S1 " >> _POINTS).optional(),
    shown_1=(" S2 " >> _POINTS).optional(),
    crib=(" SC " >> _POINTS).optional(),
    starter=CARD,
    heels=(" SH " >> _POINTS).optional(),
    plays=(" P" >> (literal(" |").optional() >> " " >> CARD).many() << literal(" |").optional()).optional(),
    pegged=(" SP" >> (" " >> _POINTS).many()).optional(),
)
_PART = re.compile(r'(?m)^[ \t]*(?:\[(\w+)\s+"(.*)"\]|(\d+)\.\s+((?:(?!^[ \t]*(?:\[|\d+\.)).*\n?)*))')
_WINNERS = {"1-0": 0, "0-1": 1}


def read(log: Log) -> None:
    for game, (tags, texts) in enumerate(_games(log.text)):
        named = [tags.get("firstdealer"), tags.get("firstpone")]
        players, totals = log.players([name for name in named if name] if all(named) else 2), [0, 0]
        for line, number, text in texts:
            try:
                deal = _DEAL.parse(" ".join(text.upper().split()))
            except GrammarError as error:
                log.error(line, f"deal {number}: {error.cause}")
                continue
            dealer = (number + 1) % 2
            points = _logged(deal, dealer)
            totals = [before + more for before, more in zip(totals, points, strict=True)]
            won = line == texts[-1][0] and max(totals) >= STANDARD.target
            hand = CribbageHand(
                players=players,
                rules="standard,whole_deals=on",
                game=game,
                dealer=dealer,
                dealt=[deal.dealt_0, deal.dealt_1],
                discards=[deal.laid_0, deal.laid_1],
                starter=deal.starter,
                plays=deal.plays or [],
                totals=[after - more for after, more in zip(totals, points, strict=True)],
                points=points,
                shows=sum(one is not None for one in (deal.shown_0, deal.shown_1, deal.crib)),
                winner=totals.index(max(totals)) if won else None,
            )
            log.add(line, hand)
        claimed = _WINNERS.get(tags.get("result", ""))
        if texts and claimed is not None and totals[claimed] < max(STANDARD.target, totals[1 - claimed]):
            scores = f"the scores are {totals[0]} and {totals[1]}"
            log.warn(
                texts[-1][0], f"the Result is a win for {players[claimed]}, but with each crib its dealer's, {scores}"
            )


def _games(text: str) -> Iterator[tuple[dict[str, str], list[tuple[int, int, str]]]]:
    """Each game's tags, and the line, number and text of its deals."""
    tags: dict[str, str] = {}
    deals: list[tuple[int, int, str]] = []
    line, counted = 1, 0
    for part in _PART.finditer(text):
        line, counted = line + text.count("\n", counted, part.start()), part.start()
        if part[1] and deals:
            yield tags, deals
            tags, deals = {}, []
        if part[1]:
            tags[part[1].lower()] = part[2]
        else:
            deals.append((line, int(part[3][:9]), part[4]))
    yield tags, deals


def _logged(deal: Deal, dealer: int) -> list[int]:
    """Each seat's points as logged, but with the crib going to the dealer."""
    points = [deal.shown_0 or 0, deal.shown_1 or 0]
    points[dealer] += (deal.crib or 0) + (deal.heels or 0)
    for card, pegged in zip(deal.plays or (), deal.pegged or (), strict=False):
        points[card in deal.dealt_1] += pegged
    return points


FORMAT = file_format("cribbage-pgn", "Cribbage games with tags as in chess", [CribbageHand], is_pgn, read)
