"""Gin events as the engine's sentences."""

from collections.abc import Iterator, Mapping, Sequence

from cardtable.games.gin import melds
from cardtable.games.gin.arrange import arrange
from cardtable.games.gin.events import (
    Call,
    Deal,
    Decline,
    Discard,
    Draw,
    Ending,
    GameEnd,
    Layoff,
    Meld,
    Result,
)
from cardtable.games.gin.rules import EAAI
from cardtable.rules.cards import Card, bits_of, cards_of
from cardtable.rules.events import Event, Seat
from logparse.formats.interface import Naming, cannot_hold, each, hands_of
from logparse.games.gin.formats.eaai import sentences as said
from logparse.pipeline import names


def write_game(events: Sequence[Event], naming: Naming) -> Mapping[str, str]:
    """One game's text. The file names its players, so each keeps one number in it whichever seat they have."""
    seats = sorted(each(Seat, events)[:2], key=lambda seat: naming.players.index(seat.player))
    number_of, totals = {seat.seat: number for number, seat in enumerate(seats)}, [0, 0]
    sentences = [sentence for hand in hands_of(events) for sentence in _hand(hand, number_of, totals)]
    name = "_vs_".join(names.file_stem(seat.player) for seat in seats)
    return {f"{name}.log": "".join(f"{said.SENTENCES.show(sentence)}\n" for sentence in sentences)}


def _hand(hand: Sequence[Event], number_of: Mapping[int, int], totals: list[int]) -> Iterator[object]:
    (deal,), (result,) = each(Deal, hand), each(Result, hand)
    if any(seat.cards is None for seat in each(Seat, hand)):
        raise cannot_hold("eaai-gin", "a deal that is not known", deal)
    held = {seat.seat: bits_of(seat.cards or ()) for seat in each(Seat, hand)}
    for seat, number in number_of.items():
        yield said.Dealt(number, list(cards_of(held[seat])))
    yield said.Starts(number_of[deal.starter])
    yield said.FirstUpcard(deal.upcard)
    for event in hand:
        match event:
            case Decline(seat=seat, card=card):
                yield said.Declines(number_of[seat], card)
            case Draw(seat=seat, card=card):
                held[seat] |= 1 << card
                yield said.Draws(number_of[seat], card)
            case Discard(seat=seat, card=card):
                held[seat] &= ~(1 << card)
                yield said.Discards(number_of[seat], card)
                yield _listing(number_of[seat], held[seat])
            case Call():
                yield from _showdown(hand, event, held, number_of)
    winner = number_of.get(-1 if result.winner is None else result.winner, 0)
    if result.ending is Ending.FORFEIT:
        # What the bot tried is not kept.
        owed_discard = len(each(Draw, hand)) > len(each(Discard, hand))
        yield said.DiscardsIllegally(1 - winner, "null") if owed_discard else said.MeldsIllegally(1 - winner, "[]")
        return
    totals[winner] += result.points
    yield _award(result, winner)
    yield from (said.TableHeading(), said.Total(0, totals[0]), said.Total(1, totals[1]))
    yield from (said.Wins(number_of[end.winner]) for end in each(GameEnd, hand) if end.winner is not None)


def _listing(number: int, held: int) -> said.Holds | said.HoldsMelds:
    groups, loose = [list(meld) for meld in arrange(held)], melds.unmelded(held)
    if not groups:
        return said.Holds(number, list(cards_of(held)), melds.points(loose))
    return said.HoldsMelds(number, [*groups, list(cards_of(loose))], melds.points(loose))


def _showdown(
    hand: Sequence[Event], call: Call, held: Mapping[int, int], number_of: Mapping[int, int]
) -> Iterator[object]:
    def melded(seat: int) -> tuple[list[list[Card]], int]:
        groups = [list(meld.cards) for meld in each(Meld, hand) if meld.seat == seat]
        return groups, held[seat] & ~bits_of(card for group in groups for card in group)

    caller, defender = number_of[call.seat], number_of[1 - call.seat]
    on_table, loose = melded(call.seat)
    shown = [list(group) for group in on_table]
    if call.kind is Ending.GIN:
        yield said.GoesGin(caller, shown)
    else:
        yield said.Knocks(caller, shown, melds.points(loose), list(cards_of(loose)))
    if each(Result, hand)[0].ending is Ending.FORFEIT:
        return
    defence, loose = melded(1 - call.seat)
    yield said.Defends(defender, defence)
    for layoff in each(Layoff, hand):
        fitting = [
            (melds.is_set(bits), group) for group in on_table if _is_meld(bits := bits_of([*group, layoff.card]))
        ]
        _, meld = min(fitting)  # a run before a set, since a later layoff may build on it
        yield said.LaysOff(defender, layoff.card, list(meld))
        meld.append(layoff.card)
        loose &= ~(1 << layoff.card)
    yield said.LeftWith(defender, melds.points(loose), list(cards_of(loose)))


def _is_meld(cards: int) -> bool:
    return melds.is_set(cards) or melds.is_run(cards)


def _award(result: Result, winner: int) -> object:
    if result.ending is Ending.VOID:
        return said.Cancelled()
    if result.undercut:
        return said.Undercuts(winner, EAAI.undercut_bonus, max(result.points - EAAI.undercut_bonus, 0), result.points)
    if result.ending is Ending.GIN:
        return said.ScoresGin(winner, EAAI.gin_bonus, max(result.points - EAAI.gin_bonus, 0), result.points)
    return said.Scores(winner, result.points)
