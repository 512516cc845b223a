"""A whole column, over Arrow's buffers. No Python object is made for a value."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import pyarrow
from pyarrow import compute, types

from masked_aead._native import Column

# So many values at a time are brought to one form. It bounds the memory that this takes.
SLICE_LEN = 8192
# The most bytes that 32-bit offsets reach.
LONGEST_SMALL_ARRAY = (1 << 31) - 1
INTEGER_LEN = 8

STRING_TYPES = (pyarrow.string(), pyarrow.large_string(), pyarrow.string_view())
BINARY_TYPES = (pyarrow.binary(), pyarrow.large_binary(), pyarrow.binary_view(), pyarrow.null())


def transform(column: Column, seals: bool, values: Any, rows: Any, type: Any) -> Any:
    values = _array(values)
    if not _holds_strings(values.type):
        raise TypeError(f"values must be strings or bytes, so cast these from {values.type} first")
    rows = None if rows is None else _checked_rows(_array(rows), len(values))

    size = sum(_output_size(piece, column.overhead, seals) for _, piece in _slices(values))
    is_large = size > LONGEST_SMALL_ARRAY
    offset_type = pyarrow.int64() if is_large else pyarrow.int32()
    width = offset_type.byte_width
    data, offsets = pyarrow.allocate_buffer(size), pyarrow.allocate_buffer((len(values) + 1) * width)
    offset_bytes = memoryview(offsets).cast("B")
    offset_bytes[:width] = bytes(width)

    done, has_nulls = 0, False
    for start, piece in _slices(values):
        has_nulls |= piece.null_count > 0
        is_null = piece.is_null().cast(pyarrow.uint8()).buffers()[1] if piece.null_count else b""
        its_rows = (None, b"") if rows is None else _row_buffers(_whole(rows.slice(start, len(piece))))
        wide_ends = column.transform(seals, start, _buffers(piece), is_null, its_rows, data, done)
        done = memoryview(wide_ends).cast("q")[-1]
        ends = pyarrow.Array.from_buffers(pyarrow.int64(), len(piece), [None, pyarrow.py_buffer(wide_ends)])
        place = offset_bytes[(start + 1) * width :][: len(piece) * width]
        place[:] = memoryview(ends.cast(offset_type, safe=False).buffers()[1]).cast("B")[: len(place)]
    if done != size:
        raise RuntimeError("the array changed during the call")

    validity = _whole(values.is_valid()).buffers()[1] if has_nulls else None
    binary_type = pyarrow.large_binary() if is_large else pyarrow.binary()
    result = pyarrow.Array.from_buffers(binary_type, len(values), [validity, offsets, data])
    if is_large:
        type = {pyarrow.string(): pyarrow.large_string(), pyarrow.binary(): binary_type}.get(type, type)
    return result if type is None else result.cast(type)


def _array(given: Any) -> Any:
    if isinstance(given, str | bytes | bytearray):
        raise TypeError("this call takes many values, and was given one")
    if isinstance(given, pyarrow.Array | pyarrow.ChunkedArray):
        return given
    return pyarrow.chunked_array(given) if hasattr(given, "__arrow_c_stream__") else pyarrow.array(given)


def _whole(array: Any) -> Any:
    if not isinstance(array, pyarrow.ChunkedArray):
        return array
    return array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()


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


def _as_binary(array: Any) -> Any:
    if types.is_dictionary(array.type) and array.type.value_type in (pyarrow.string_view(), pyarrow.binary_view()):
        # pyarrow cannot take from an array of views.
        array = pyarrow.DictionaryArray.from_arrays(array.indices, array.dictionary.cast(pyarrow.large_binary()))
    return array.cast(pyarrow.large_binary())


def _slices(values: Any) -> Iterator[tuple[int, Any]]:
    """Each as `large_binary`, with the index of its first value."""
    start = 0
    for chunk in values.chunks if isinstance(values, pyarrow.ChunkedArray) else [values]:
        for within in range(0, len(chunk), SLICE_LEN):
            yield start + within, _as_binary(chunk.slice(within, SLICE_LEN))
        start += len(chunk)


def _output_size(piece: Any, overhead: int, seals: bool) -> int:
    lengths = compute.binary_length(piece)
    if not seals:
        # A cell that is too short will be refused when its turn comes.
        lengths = compute.max_element_wise(lengths, overhead, skip_nulls=False)
    overheads = (len(piece) - piece.null_count) * overhead
    return int(compute.sum(lengths, min_count=0).as_py() + (overheads if seals else -overheads))


def _buffers(piece: Any) -> tuple[Any, Any]:
    _, offsets, data = piece.buffers()
    return offsets.slice(piece.offset * INTEGER_LEN, (len(piece) + 1) * INTEGER_LEN), b"" if data is None else data


def _row_buffers(rows: Any) -> tuple[Any, Any]:
    try:
        rows = _as_binary(rows) if _holds_strings(rows.type) else rows.cast(pyarrow.int64())
    except pyarrow.ArrowInvalid:
        raise OverflowError("a row that is an integer must fit 64 bits, with its sign") from None
    if rows.null_count:  # A dictionary can hide one.
        raise ValueError("a row cannot be null")
    if types.is_integer(rows.type):
        return None, rows.buffers()[1].slice(rows.offset * INTEGER_LEN, len(rows) * INTEGER_LEN)
    return _buffers(rows)
