"""Columns: many short values under one derived key."""

from __future__ import annotations

import numbers
import operator
from typing import TYPE_CHECKING, Any, SupportsIndex

from masked_aead import _native

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

    Row = ReadableBuffer | str | SupportsIndex

BAD_ROW = "a row is a buffer, a str or an integer, and no other scalar"


def _row_bytes(row: Any) -> Any:
    if isinstance(row, bytes):
        return row
    if isinstance(row, str):
        return row.encode()
    if isinstance(row, bool):
        raise TypeError(BAD_ROW)
    try:
        # NumPy's integers are buffers too, of a width and byte order that differ from one place to the next.
        number = operator.index(row)
    except TypeError:
        # So are its other scalars, which have no dimensions.
        if isinstance(row, numbers.Number) or getattr(row, "ndim", None) == 0:
            raise TypeError(BAD_ROW) from None
        return row
    return number.to_bytes(8, "big", signed=True)


def _transform(column: _native.Column, seals: bool, values: Any, rows: Any, type: Any = None) -> Any:
    try:
        from masked_aead._arrow import transform
    except ImportError as error:
        raise ImportError('calls for many values need pyarrow: pip install "masked-aead[arrow]"') from error
    return transform(column, seals, values, rows, type)


class Column:
    """From `Keys.column`. Its cells show only the lengths of their values, and open in no other row."""

    def __init__(self, keys: _native.Keys, context: ReadableBuffer) -> None:
        self._native = _native.Column(keys, context, False)

    def encrypt(self, value: ReadableBuffer, row: Row = b"") -> bytes:
        """Seals one value. Its row is whatever names its place, such as its primary key."""
        return self._native.encrypt(value, _row_bytes(row))

    def decrypt(self, cell: ReadableBuffer, row: Row = b"") -> bytes:
        """Returns a cell's value, or raises a subclass of `InvalidTag`."""
        return self._native.decrypt(cell, _row_bytes(row))

    def rotate(self, cell: ReadableBuffer, row: Row = b"") -> bytes | None:
        """Verifies a cell, and gives it under the sealing key, or `None` if it is already."""
        return self._native.rotate(cell, _row_bytes(row))

    def encrypt_all(self, values: Any, rows: Any = None) -> Any:
        """Seals an array of strings or bytes into a pyarrow binary array. A null stays null."""
        return _transform(self._native, True, values, rows)

    def decrypt_all(self, cells: Any, rows: Any = None, *, type: Any = None) -> Any:
        """Opens an array of cells, as binary or as `type`. A refusal has the first bad cell's `index`."""
        return _transform(self._native, False, cells, rows, type)


class DeterministicColumn:
    """From `Keys.deterministic_column`. Equal values give equal cells, so it shows how common each value is."""

    def __init__(self, keys: _native.Keys, context: ReadableBuffer) -> None:
        self._native = _native.Column(keys, context, True)

    def encrypt(self, value: ReadableBuffer) -> bytes:
        """Seals one value."""
        return self._native.encrypt(value, b"")

    def candidates(self, value: ReadableBuffer) -> list[bytes]:
        """The value's cell under each key. A look-up for any of them works during a rotation."""
        return self._native.candidates(value)

    def decrypt(self, cell: ReadableBuffer) -> bytes:
        """Returns a cell's value, or raises a subclass of `InvalidTag`."""
        return self._native.decrypt(cell, b"")

    def rotate(self, cell: ReadableBuffer) -> bytes | None:
        """Verifies a cell, and gives it under the sealing key, or `None` if it is already."""
        return self._native.rotate(cell, b"")

    def encrypt_all(self, values: Any) -> Any:
        """Seals an array of strings or bytes into a pyarrow binary array. A null stays null."""
        return _transform(self._native, True, values, None)

    def decrypt_all(self, cells: Any, *, type: Any = None) -> Any:
        """Opens an array of cells, as binary or as `type`. A refusal has the first bad cell's `index`."""
        return _transform(self._native, False, cells, None, type)
