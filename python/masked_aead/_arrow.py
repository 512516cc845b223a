"""A whole column, over Arrow's buffers. No Python object is made for a value."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import pyarrow
from pyarrow import types

from masked_aead._native import Column, mark_nulls

# So many values at a time are brought to one form. It bounds the memory that this takes.
SLICE_LEN = 8192
# The most bytes that 32-bit offsets reach.
LONGEST_SMALL_ARRAY = (1 << 31) - 1
INTEGER_LEN = 8

STRING_TYPES = (pyarrow.string(), pyarrow.large_string(), pyarrow.string_view())
SMALL_TYPES = (pyarrow.string(), pyarrow.binary())
VIEW_TYPES = (pyarrow.string_view(), pyarrow.binary_view())
BINARY_TYPES = (pyarrow.binary(), pyarrow.large_binary(), pyarrow.binary_view(), pyarrow.null())


def transform(column: Column, seals: bool, values: Any, rows: Any, type: Any) -> Any:
    if type is not None and not _holds_strings(type := pyarrow.field("", type).type):
        raise TypeError(f"values open as strings or bytes, so cast them to {type} afterwards")
    values = _takeable(_array(values))
    if not _holds_strings(values.type):
        raise TypeError(f"values must be strings or bytes, so cast these from {values.type} first")
    rows = None if rows is None else _checked_rows(_takeable(_array(rows)), len(values))

    size = sum(column.output_len(seals, _buffers(piece), _null_flags(piece)) for _, piece in _slices(values))
    is_large = size > LONGEST_SMALL_ARRAY
    width = _offset_len(is_large)
    data, offsets = pyarrow.allocate_buffer(size), pyarrow.allocate_buffer((len(values) + 1) * width)
    memoryview(offsets).cast("B")[:width] = bytes(width)
    output = (offsets, is_large), data

    # The decoded pieces also show the nulls that a dictionary hides.
    done, validity = 0, None
    for start, piece in _slices(values):
        is_null = _null_flags(piece)
        if piece.null_count:
            validity = validity or _all_valid(len(values))
            mark_nulls(validity, start, is_null)
        its_rows = (None, b"") if rows is None else _row_buffers(rows.slice(start, len(piece)))
        done = column.transform(seals, start, _buffers(piece), is_null, its_rows, output, done)
    if done != size:
        raise RuntimeError("the array changed during the call")

    binary_type = pyarrow.large_binary() if is_large else pyarrow.binary()
    result = pyarrow.Array.from_buffers(binary_type, len(values), [validity, offsets, data])
    if is_large:
        type = {pyarrow.string(): pyarrow.large_string(), pyarrow.binary(): binary_type}.get(type, type)
    return result if type is None else result.cast(type)


def _array(given: Any) -> Any:
    """As a chunked array. No error shows a value, since it may be plaintext."""
    if isinstance(given, str | bytes | bytearray | memoryview):
        raise TypeError("this call takes many values, and was given one")
    if isinstance(given, set | frozenset | Mapping):
        raise TypeError("this call takes values in order, and was given a set or a mapping")
    dtype = getattr(given, "dtype", None)
    if getattr(dtype, "kind", None) in ("S", "U"):
        raise TypeError("NumPy's strings of fixed width lose their zero bytes, so make the array with dtype=object")
    if str(dtype) == "Object":
        raise TypeError("polars exports only the addresses of objects, so convert them to strings or bytes first")
    with suppress(pyarrow.ArrowInvalid, pyarrow.ArrowTypeError):
        if not isinstance(given, pyarrow.Array | pyarrow.ChunkedArray):
            given = pyarrow.chunked_array(given) if hasattr(given, "__arrow_c_stream__") else pyarrow.array(given)
        return given if isinstance(given, pyarrow.ChunkedArray) else pyarrow.chunked_array([given])
    raise TypeError("these make no Arrow array, so cast them all to strings, to bytes or, for rows, to integers")


def _whole(array: Any) -> Any:
    return array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()


def _takeable(array: Any) -> Any:
    """pyarrow cannot take from a dictionary of views. It is cast once here, and not for each slice."""
    if not types.is_dictionary(array.type) or array.type.value_type not in VIEW_TYPES:
        return array
    return array.cast(pyarrow.dictionary(array.type.index_type, pyarrow.large_binary()))


def _decoded(type: Any) -> Any:
    return type.value_type if types.is_dictionary(type) else getattr(type, "storage_type", type)


def _holds_strings(type: Any) -> bool:
    return _decoded(type) in STRING_TYPES + BINARY_TYPES or types.is_fixed_size_binary(_decoded(type))


def _checked_rows(rows: Any, count: int) -> Any:
    if len(rows) != count:
        raise ValueError(f"there are {count} values, and {len(rows)} rows")
    if rows.null_count:
        raise ValueError("a row cannot be null")
    if not _holds_strings(rows.type) and not types.is_integer(_decoded(rows.type)):
        raise TypeError(f"rows must be strings, bytes or integers, so cast these from {rows.type} first")
    return rows


def _cast(piece: Any, type: Any) -> Any:
    # Older pyarrow takes time for all that lies before a slice, unless the slice is first copied out.
    return piece if piece.type == type else pyarrow.concat_arrays([piece]).cast(type)


def _slices(values: Any) -> Iterator[tuple[int, Any]]:
    """Each as offsets and data, with the index of its first value."""
    start = 0
    for chunk in values.chunks:
        for within in range(0, len(chunk), SLICE_LEN):
            piece = chunk.slice(within, SLICE_LEN)
            yield start + within, piece if piece.type in SMALL_TYPES else _cast(piece, pyarrow.large_binary())
        start += len(chunk)


def _all_valid(count: int) -> Any:
    return pyarrow.py_buffer(bytearray(b"\xff") * math.ceil(count / 8))


def _null_flags(piece: Any) -> Any:
    """A byte for each value, or none at all if no value is null."""
    return piece.is_null().cast(pyarrow.uint8()).buffers()[1].slice(0, len(piece)) if piece.null_count else b""


def _offset_len(is_large: bool) -> int:
    return 8 if is_large else 4


def _buffers(piece: Any) -> tuple[tuple[Any, bool], Any]:
    _, offsets, data = piece.buffers()
    is_large = piece.type not in SMALL_TYPES
    width = _offset_len(is_large)
    return (offsets.slice(piece.offset * width, (len(piece) + 1) * width), is_large), data or b""


def _row_buffers(rows: Any) -> tuple[Any, Any]:
    type = pyarrow.large_binary() if _holds_strings(rows.type) else pyarrow.int64()
    try:
        rows = _whole(pyarrow.chunked_array([_cast(chunk, type) for chunk in rows.chunks]))
    except pyarrow.ArrowInvalid:
        raise OverflowError("a row that is an integer must fit 64 bits, with its sign") from None
    if rows.null_count:  # A dictionary can hide one.
        raise ValueError("a row cannot be null")
    if types.is_integer(rows.type):
        return None, rows.buffers()[1].slice(rows.offset * INTEGER_LEN, len(rows) * INTEGER_LEN)
    return _buffers(rows)
