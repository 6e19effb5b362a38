"""Writing a hand as a table of a `.phhs` file. What PHH has no field for goes in one that starts with `_`."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import time
from decimal import Decimal
from typing import Any

import numpy as np

from cardtable.games.holdem.betting import Public
from cardtable.games.holdem.events import CHIPS, Act, Action, Board, Forced, Limit, Street
from cardtable.games.holdem.rules import MOST_PLAYERS
from cardtable.rules.cards import Card, bits_of
from cardtable.rules.events import Event
from logparse.formats.interface import HandRefusedError, Naming, cannot_hold
from logparse.games.holdem import transcript as t
from logparse.games.holdem.formats.phh import sentences as s
from logparse.games.holdem.formats.phh.legality import Betting
from logparse.games.holdem.formats.tokens import POKER_NAMES
from logparse.games.holdem.formats.written import Written, street_cards
from logparse.games.holdem.settling import award_as_phh
from logparse.games.holdem.transcript import millionths, packed, spelled
from logparse.pipeline import names

_UNKNOWN = Decimal("inf")


def write_game(events: Sequence[Event], naming: Naming) -> Mapping[str, str]:
    hand = Written("phh", events)
    fields = _play(hand) | _about(hand, naming) | _own(hand)
    lines = [f"{key} = {_toml(value)}\n" for key, value in fields.items() if value is not None]
    return {f"{names.file_stem(naming.stem)}.phhs": f"\n[{hand.deal.game_id + 1}]\n{''.join(lines)}"}


def _toml(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    if isinstance(value, Decimal):
        return spelled(value) if value.is_finite() else "inf"
    if isinstance(value, str):
        escaped = (char if char.isprintable() and char not in '"\\' else f"\\U{ord(char):08x}" for char in value)
        return f'"{"".join(escaped)}"'
    return value.isoformat() if isinstance(value, time) else json.dumps(value)


def _order(hand: Written) -> list[int]:
    """The seats of p1 and so on. Heads-up p1 has the big blind, even in a room that gives it to the button."""
    big = [post.seat for post in hand.posts if post.kind == Forced.BIG_BLIND]
    return [big[0], 1 - big[0]] if hand.deal.players == 2 and big else hand.after_button


def _posted(hand: Written, *kinds: Forced) -> list[Decimal]:
    """The forced bets by player, and heads-up the other way round."""
    seats = _order(hand)[:: -1 if hand.deal.players == 2 else 1]
    return [
        sum((one.amount for one in hand.posts if one.seat == seat and one.kind in kinds), Decimal()) for seat in seats
    ]


def _play(hand: Written) -> dict[str, Any]:
    deal, seats, fixed = hand.deal, _order(hand), hand.deal.limit == Limit.FIXED_LIMIT
    hand.refuse("a hand with one player", deal.players < 2)
    hand.refuse("a fixed limit whose bets are not known", fixed and not (deal.small_bet and deal.big_bet))
    small, big, straddles, entries = (_posted(hand, kind) for kind in list(Forced)[Forced.SMALL_BLIND :])
    # A blind is given in full, and is cut down to the stack by the rules.
    blinds = [
        (straddle + one + other) if straddle else deal.big_blind if other else deal.small_blind if one else -entry
        for one, other, straddle, entry in zip(small, big, straddles, entries, strict=True)
    ]
    all_in = {action.seat for action in hand.actions if action.all_in}
    stacks = [hand.stack(seat) if hand.seats[seat].stack or seat in all_in else _UNKNOWN for seat in seats]
    ends = [stack + hand.results[seat].net for seat, stack in zip(seats, stacks, strict=True)]
    antes, sizes = _posted(hand, Forced.ANTE, Forced.DEAD_BLIND), [deal.big_blind] * len(Street)
    if fixed and deal.small_bet and deal.big_bet:
        sizes = [deal.small_bet, deal.small_bet, deal.big_bet, deal.big_bet]
    if not hand.posts:
        raise HandRefusedError(str(cannot_hold("phh", "a hand with no blind or ante", deal)))
    if sum(board.run == 1 for board in hand.boards) < Street.RIVER and any(one.showdown for one in hand.results):
        raise HandRefusedError(str(cannot_hold("phh", "a showdown before the river", deal)))
    by_player = -1 if deal.players == 2 else 1
    betting = Betting(stacks, antes[::by_player], blinds[::by_player], sizes, fixed)
    return {
        "variant": "FT" if fixed else "NT",
        "ante_trimming_status": _trims_antes(hand),
        "antes": antes,
        "blinds_or_straddles": [blind + 0 for blind in blinds],
        **({"small_bet": deal.small_bet, "big_bet": deal.big_bet} if fixed else {"min_bet": deal.big_blind}),
        "starting_stacks": stacks,
        "actions": list(map(s.ACTIONS.show, _actions(hand, betting))),
        "players": [hand.names[seat] for seat in seats],
        "finishing_stacks": None if _UNKNOWN in stacks else ends,
        "winnings": [hand.results[seat].won for seat in seats],
    }


def _trims_antes(hand: Written) -> bool:
    """Whether antes count as bets, so that a player wins only as much of each as they paid, or are dead money."""
    antes = [Decimal()] * hand.deal.players
    for post in hand.posts:
        antes[post.seat] += post.amount * (post.kind == Forced.ANTE)
    if sum(map(bool, antes)) == 1 or any(post.kind == Forced.DEAD_BLIND for post in hand.posts):
        return False
    if any(antes[one.seat] > one.paid - one.returned for one in hand.results):
        return True
    if len(set(antes)) == 1 or not any(result.showdown for result in hand.results):
        return len(set(antes)) == 1
    # The log does not say, but it shows in what the winners were paid.
    return _misfit(hand, [Decimal()] * len(antes)) < _misfit(hand, antes)


def _misfit(hand: Written, dead: Sequence[Decimal]) -> Decimal:
    """How far the winnings are from those that PHH's rules give, if each seat's `dead` money is in the main pot."""
    public, (holes, due) = Public.zeros(), np.zeros((2, MOST_PLAYERS), np.int64)
    board = [card for one in hand.boards if one.run == 1 for card in one.cards]
    results = [hand.results[seat] for seat in _order(hand)]
    public["rules"]["players"], public["extra"] = hand.deal.players, millionths(hand.pot.added)
    for player, result in enumerate(results):
        public["live"] |= result.showdown << player
        public["paid"][player] = millionths(result.paid - result.returned)
        public["dead"][player] = millionths(dead[result.seat])
        holes[player] = bits_of(hand.seats[result.seat].cards or ()) if len(board) == 5 else 0
    award_as_phh(public, holes, bits_of(board), due)
    kept = 1 - hand.pot.rake / hand.pot.total
    return sum((abs(t.from_millionths(int(due[at])) * kept - one.won) for at, one in enumerate(results)), Decimal())


def _actions(hand: Written, betting: Betting) -> Iterator[object]:
    player = {seat: number for number, seat in enumerate(_order(hand), 1)}
    yield from (s.Dealt(number, packed(hand.seats[seat].cards or ())) for seat, number in player.items())
    boards = [board for board in hand.boards if board.run == 1]
    moves = list(_moves(hand, betting))
    last_street = max((action.street for action in moves), default=Street.PREFLOP)
    played: list[Action | Board] = [*moves, *(one for one in boards if one.street <= last_street)]
    for event in sorted(played, key=_round):
        if isinstance(event, Board):
            yield s.Turned(packed(street_cards(event)))
        elif event.kind >= Act.BET:
            yield s.Raises(player[event.seat], millionths(event.total))
        else:
            yield s.Passes(player[event.seat], t.FOLD if event.kind == Act.FOLD else t.MATCH)
    with_chips = [seat for seat in player if hand.results[seat].showdown and betting.has_chips(player[seat] - 1)]
    for board in boards if len(with_chips) > 1 else ():  # a table's cap ended the betting, and PHH has none
        if board.street > last_street:
            yield s.Turned(packed(street_cards(board)))
            yield from (s.Passes(player[seat], t.MATCH) for seat in with_chips)
            last_street = board.street
    shown = {show.seat for show in hand.shows if len(show.cards) == 2}
    # PHH lets nobody muck who wins, or who is in a pot with an all-in.
    all_in = any(result.paid == hand.seats[result.seat].stack for result in hand.results)
    for seat in sorted((one.seat for one in hand.results if one.showdown), key=lambda seat: seat not in shown):
        shows = seat in shown or all_in or hand.results[seat].won
        yield s.Shows(player[seat], packed(hand.seats[seat].cards or ())) if shows else s.Passes(player[seat], t.MUCK)
    yield from (s.Turned(packed(street_cards(board))) for board in boards if board.street > last_street)


def _moves(hand: Written, betting: Betting) -> Iterator[Action]:
    """The hand's actions, without a check or call that PHH does not ask for. Refuses any that PHH does not allow.

    A raise that nobody has the chips to answer comes straight back, so it is written as a call.
    """
    order, paid = _order(hand), {one.seat: one.paid for one in hand.results}
    for action in hand.actions:
        player = order.index(action.seat)
        if action.kind in (Act.CHECK, Act.CALL) and not betting.is_to_act(player, action.street):
            continue
        if action.kind == Act.RAISE and betting.is_to_act(player, action.street) and betting.is_last_word(player):
            paid[action.seat] -= action.amount - action.to_call
            action = replace(action, kind=Act.CALL, amount=action.to_call)
        if fault := betting.fault(player, action):
            raise HandRefusedError(str(cannot_hold("phh", fault, action)))
        yield action
    antes = _posted(hand, Forced.ANTE, Forced.DEAD_BLIND)[:: -1 if hand.deal.players == 2 else 1]
    if fault := betting.fault_at_end([paid[seat] - ante for seat, ante in zip(order, antes, strict=True)]):
        raise HandRefusedError(str(cannot_hold("phh", fault, hand.deal)))


def _round(event: Action | Board) -> tuple[int, bool]:
    return event.street, isinstance(event, Action)


def _about(hand: Written, naming: Naming) -> dict[str, Any]:
    deal, when = hand.deal, hand.time(naming)
    dated = {"time": when.time(), "time_zone": "UTC", "day": when.day, "month": when.month, "year": when.year}
    numbered = (
        deal.number
        and deal.number.isascii()
        and deal.number.isdigit()
        and len(deal.number) <= 18
        and deal.number[0] != "0"
    )
    return {
        "venue": deal.site,
        **({} if deal.time is None else dated),
        "hand": int(deal.number or 0) if numbered else deal.number,
        "table": deal.table,
        "currency" if deal.unit.isupper() else "_unit": None if deal.unit == CHIPS else deal.unit,
    }


def _own(hand: Written) -> dict[str, Any]:
    def written(cards: Sequence[Card]) -> str:
        return "".join(POKER_NAMES[card] for card in cards)

    later = sorted({board.run for board in hand.boards} - {1})
    dead, players = _posted(hand, Forced.DEAD_BLIND), list(enumerate(_order(hand), 1))
    own = {
        "_pot_limit": hand.deal.limit == Limit.POT_LIMIT,
        "_tournament": hand.deal.tournament,
        "_dead_blinds": any(dead) and dead,
        "_no_small_blind": all(_posted(hand, Forced.BIG_BLIND, Forced.STRADDLE)[:2]),
        "_added": hand.pot.added,
        "_rake": hand.pot.rake,
        "_later_runs": [" ".join(written(one.cards) for one in hand.boards if one.run == run) for run in later],
        "_cashed_out": [player for player, seat in players if hand.results[seat].cashed_out],
        "_seen_late": [
            player for player, seat in players if hand.seats[seat].cards and not hand.seats[seat].seen_dealt
        ],
    }
    return {key: value for key, value in own.items() if value}
