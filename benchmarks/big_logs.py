"""Oh Hell logs of any size, like a tournament server's: every hand is dealt and played, and the seating is hidden."""

from pathlib import Path

import numpy as np

from cardtable.games.ohhell import kernels
from cardtable.games.ohhell.players import baseline
from cardtable.games.ohhell.rules import MONASH
from cardtable.games.ohhell.table import new_state
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Ints, UInt8s
from cardtable.runtime.seeds import derive, shuffled_deck

HEADER = b"time,pos,bid,score,first,trump,tricks\r\n"
GAME_BYTES = 2150  # on average

_SUITS, _RANKS = (np.frombuffer(letters, np.uint8).astype(np.int64) for letters in (b"CDHS", b"A234567890JQK"))
_GAMES_AT_A_TIME = 2000


def write_games(path: Path, games: range) -> None:
    buffer = np.empty(2 * GAME_BYTES * min(len(games), _GAMES_AT_A_TIME), np.uint8)
    with path.open("wb") as file:
        file.write(HEADER)
        for first in games[::_GAMES_AT_A_TIME]:
            end = 0
            states = kernels.State.array_of([new_state(MONASH)] * min(_GAMES_AT_A_TIME, games.stop - first))
            for game, state in enumerate(states, first):
                end = _play(state, game, buffer, end)
            file.write(buffer[:end].data)


@kernel
def _put(out: UInt8s, end: int, byte: int) -> int:
    out[end] = byte
    return end + 1


@kernel
def _put_field(out: UInt8s, end: int, number: int) -> int:
    digits = 1
    while number >= 10**digits:
        digits += 1
    for place in range(digits):
        out[end + place] = ord("0") + number // 10 ** (digits - 1 - place) % 10
    return _put(out, end + digits, as_int64(ord(",")))


@kernel
def _put_row(public: kernels.Public, time: int, columns: Ints, out: UInt8s, end: int) -> int:
    points = kernels.points(public.rules, public.bids[0], public.taken[0])
    for number in (time, columns[0], public.bids[0], points, time % 4):
        end = _put_field(out, end, number)
    for byte in (_SUITS[public.trump], ord(","), ord('"')):
        end = _put(out, end, byte)
    for trick in range(public.size):
        for column in range(4):
            move = 4 * trick
            while columns[public.seats[move]] != column:
                move += 1
            card = as_int64(public.cards[move])
            end = _put(out, end, _SUITS[card // 13])
            end = _put(out, end, as_int64(ord("1"))) if card % 13 == 9 else end
            end = _put(out, _put(out, end, _RANKS[card % 13]), ord(",") if column < 3 else ord(";"))
    out[end - 1] = ord('"')
    return _put(out, _put(out, end, as_int64(ord("\r"))), as_int64(ord("\n")))


@kernel
def _play(state: kernels.State, game: int, out: UInt8s, end: int) -> int:
    public, deck = state.public, shuffled_deck(derive(game, as_int64(0)))
    columns = deck[deck < 4]
    while not public.over:
        kernels.deal(state, game)
        while public.phase != kernels.SCORED:
            hand = state.hands[public.mover]
            moves = kernels.legal(public, hand)
            bidding = public.phase == kernels.BIDDING
            kernels.apply(state, baseline.bid(public, hand, moves) if bidding else baseline.play(public, moves))
        end = _put_row(public, 1_500_000_000 + game, columns, out, end)
    return end
