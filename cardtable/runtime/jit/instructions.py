"""Functions on 64-bit words that are one machine instruction each in a compiled kernel."""

_WORD = 2**64 - 1


def count_ones(bits: int) -> int:
    return (int(bits) & _WORD).bit_count()


def trailing_zeros(bits: int) -> int:
    return count_ones(~int(bits) & (int(bits) - 1))
