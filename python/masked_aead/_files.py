"""Opening an encrypted file in any mode."""

from __future__ import annotations

import codecs
import contextlib
import io
import os
from typing import TYPE_CHECKING, Any

from masked_aead._binary import Reader, Writer
from masked_aead._destinations import Destination, local_destination

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

    from masked_aead._native import Keys

MODES = ("r", "rb", "rt", "w", "wb", "wt", "x", "xb", "xt")
# The most that is fetched from a store before anyone has asked for it.
BLOCK_SIZE = 8 << 20
BYTE_ORDER_MARKS = {"utf-16": codecs.BOM_UTF16, "utf-32": codecs.BOM_UTF32}


class TextFile(io.TextIOWrapper):
    """Text, whose message stays unfinished if it is collected unclosed."""

    def __init__(self, binary: Any, encoding: str | None, errors: str | None, newline: str | None) -> None:
        # Text that waited here would be dropped if the write that passed it on were interrupted.
        super().__init__(binary, encoding, errors, newline, write_through=True)
        if isinstance(binary, Writer):
            # `TextIOWrapper` writes these two only to a file that can seek, and cannot read its own text without them.
            binary.write(BYTE_ORDER_MARKS.get(codecs.lookup(self.encoding).name, b""))

    def _writer(self) -> Writer | None:
        with contextlib.suppress(ValueError):  # It has been detached.
            binary: object = self.buffer
            if isinstance(binary, Writer):
                return binary
        return None

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> None:
        if (writer := self._writer()) is not None:
            writer.__exit__(kind)
        else:
            self.close()

    def __del__(self) -> None:
        if (writer := self._writer()) is not None:
            writer.__del__()
        else:
            super().__del__()


def check_text_options(encoding: str | None, errors: str | None, newline: str | None) -> None:
    io.TextIOWrapper(io.BytesIO(), encoding, errors, newline)


def open_file(
    keys: Keys,
    file: Any,
    mode: str = "rb",
    *,
    suite: str,
    context: ReadableBuffer = b"",
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
) -> Reader | Writer | TextFile:
    if mode not in MODES:
        raise ValueError(f"the mode must be one of {MODES}: a sealed file cannot be appended to or edited")
    if "t" in mode:
        encoding = io.text_encoding(encoding)
        check_text_options(encoding, errors, newline)
    elif (encoding, errors, newline) != (None, None, None):
        raise ValueError("a binary mode takes no encoding, errors or newline")

    is_path = isinstance(file, str | bytes | os.PathLike)
    if not is_path and not hasattr(file, "read" if "r" in mode else "write"):
        raise TypeError("the file must be a path, or a binary file object")
    name = os.fsdecode(file) if is_path else getattr(file, "name", getattr(file, "path", "<file object>"))

    binary: Reader | Writer
    if "r" not in mode:
        destination = local_destination(name, is_exclusive="x" in mode) if is_path else Destination(file)
        binary = Writer.to(destination, name, keys, suite, context)
    elif is_path:
        binary = Reader.over(io.FileIO(file), name, keys, context, closes_file=True, block_size=None)
    else:
        block_size = None if is_local(file) else BLOCK_SIZE
        binary = Reader.over(file, name, keys, context, closes_file=False, block_size=block_size)
    return TextFile(binary, encoding, errors, newline) if "t" in mode else binary


def is_local(file: Any) -> bool:
    return isinstance(file, io.BytesIO | io.FileIO | io.BufferedReader | io.BufferedRandom)
