"""Kernels on bit sets."""

from cardtable.rules.cards import ONE_RANK, ONE_SUIT
from cardtable.runtime.jit import kernel
from cardtable.runtime.jit.instructions import count_ones, trailing_zeros
from cardtable.runtime.records import Ints
from cardtable.runtime.seeds import below


@kernel
def count(bits: int) -> int:
    return count_ones(bits)


@kernel
def lowest(bits: int) -> int:
    """The position of the lowest set bit."""
    return trailing_zeros(bits)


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
