"""Kernels on bit sets."""

from typing import Any

from numba import types
from numba.extending import intrinsic

from cardtable.rules.cards import ONE_RANK, ONE_SUIT
from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Ints
from cardtable.runtime.seeds import below


def _count_ones(_context: Any, _bits: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, args: builder.ctpop(args[0])


def _trailing_zeros(_context: Any, _bits: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], context.get_constant(types.boolean, False))

    return types.int64(types.int64), emit


_ctpop = intrinsic(_count_ones)
_cttz = intrinsic(_trailing_zeros)


@kernel
def count(bits: int) -> int:
    return _ctpop(bits)  # type: ignore[no-any-return]


@kernel
def lowest(bits: int) -> int:
    """The position of the lowest set bit."""
    return _cttz(bits)  # type: ignore[no-any-return]


@kernel
def has(bits: int, position: int) -> bool:
    return (bits >> position) & 1 == 1


@kernel
def suit_bits(suit: int) -> int:
    return ONE_SUIT << 13 * suit


@kernel
def rank_bits(rank: int) -> int:
    return ONE_RANK << rank


@kernel
def pick(stream: Ints, bits: int) -> int:
    """One of the set bits' positions, each as likely as the others."""
    for _ in range(below(stream, count(bits))):
        bits &= bits - 1
    return lowest(bits)


@kernel
def break_tie(hand: int, bits: int) -> int:
    """One of the set bits' positions, which the hand decides. Any program can do the same, with no seed."""
    for _ in range(hand % 1_000_003 % count(bits)):
        bits &= bits - 1
    return lowest(bits)
