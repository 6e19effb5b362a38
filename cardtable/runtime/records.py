"""Typed declarations of the numpy records that kernels work on.

A subclass of `Record` lists its fields, as a dataclass does. That gives numpy its `dtype`, and lets mypy check the
kernels that use it. At run time the values are numpy's own structured scalars, never instances of these classes.
"""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, ClassVar, Protocol, Self, TypeAlias, TypeVar, cast, get_args, get_origin, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Ints: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]
Bools: TypeAlias = NDArray[np.bool_]
Int8s: TypeAlias = NDArray[np.int8]
Int16s: TypeAlias = NDArray[np.int16]
Int32s: TypeAlias = NDArray[np.int32]
UInt8s: TypeAlias = NDArray[np.uint8]


class Record:
    """The base class of record types. Kernels read a field as an attribute, and Python as an item.

    A field is an `int`, a `float`, another record, or an array with its shape, as in `Annotated[Ints, 52]`.
    """

    dtype: ClassVar[np.dtype[np.void]]

    def __init_subclass__(cls) -> None:
        cls.dtype = np.dtype([(name, _dtype(hint)) for name, hint in cls.__annotations__.items()])

    @classmethod
    def zeros(cls) -> Self:
        return cls.array(1)[0]

    @classmethod
    def array(cls, length: int) -> "RecordArray[Self]":
        """An array of records that are all zeros."""
        return cast("RecordArray[Self]", np.zeros(length, cls.dtype))

    @classmethod
    def array_of(cls, records: Sequence[Self]) -> "RecordArray[Self]":
        """An array of copies of the records."""
        return cast("RecordArray[Self]", np.array(records, cls.dtype))

    def __getitem__(self, field: str) -> Any:
        raise NotImplementedError

    def __setitem__(self, field: str, value: object) -> None:
        raise NotImplementedError

    def copy(self) -> Self:
        raise NotImplementedError


Row = TypeVar("Row", bound=Record)


class RecordArray(Protocol[Row]):
    """A numpy array of records."""

    @property
    def dtype(self) -> np.dtype[np.void]: ...

    def __len__(self) -> int: ...

    def __iter__(self) -> Iterator[Row]: ...

    @overload
    def __getitem__(self, place: int, /) -> Row: ...

    @overload
    def __getitem__(self, field: str, /) -> Any: ...

    @overload
    def __getitem__(self, places: slice | Bools | Ints, /) -> Self: ...

    def __setitem__(self, key: int | str, value: Row | ArrayLike, /) -> None: ...


class WeightTree(np.ndarray[tuple[int, ...], np.dtype[np.float64]]):
    """The type of a section of the parameter file in a kernel: an array of weights, or a record of such sections."""

    def __getattr__(self, section: str) -> "WeightTree":
        raise NotImplementedError

    def __getitem__(self, key: object, /) -> Any:
        raise NotImplementedError

    def __setitem__(self, key: object, value: object, /) -> None:
        raise NotImplementedError


def _dtype(hint: object) -> DTypeLike:
    if get_origin(hint) is Annotated:
        array, shape = get_args(hint)
        return get_args(get_args(array)[1])[0], shape
    return (
        hint.dtype if isinstance(hint, type) and issubclass(hint, Record) else np.float64 if hint is float else np.int64
    )
