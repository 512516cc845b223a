"""Opening an encrypted file in any mode."""

from __future__ import annotations

import contextlib
import io
import os
from types import TracebackType
from typing import TYPE_CHECKING, Any

from masked_aead._reader import Reader
from masked_aead._writer import Writer

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

    from masked_aead._native import Chunked

MODES = ("r", "rb", "rt", "w", "wb", "wt", "x", "xb", "xt")


class TextFile(io.TextIOWrapper):
    """Text, whose message stays unfinished if it is collected unclosed."""

    def __exit__(
        self, kind: type[BaseException] | None, value: BaseException | None, traceback: TracebackType | None
    ) -> None:
        with contextlib.suppress(ValueError):
            if isinstance(self.buffer, Writer):
                self.buffer.has_block_raised = kind is not None
        self.close()

    def __del__(self) -> None:
        with contextlib.suppress(ValueError):
            if isinstance(self.buffer, Writer):
                self.buffer.__del__()
        super().__del__()


def check_text_options(encoding: str | None, errors: str | None, newline: str | None) -> None:
    io.TextIOWrapper(io.BytesIO(), encoding, errors, newline)


def open_file(
    cipher: Chunked,
    file: Any,
    mode: str = "rb",
    *,
    context: ReadableBuffer = b"",
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
) -> Reader | Writer | TextFile:
    # Everything is checked before a file is emptied.
    if mode not in MODES:
        raise ValueError(f"the mode must be one of {MODES}: a sealed file cannot be appended to or edited")
    if "t" in mode:
        encoding = io.text_encoding(encoding)
        check_text_options(encoding, errors, newline)
    elif (encoding, errors, newline) != (None, None, None):
        raise ValueError("a binary mode takes no encoding, errors or newline")
    context = bytes(memoryview(context))

    is_path = isinstance(file, str | bytes | os.PathLike)
    if not is_path and not hasattr(file, "read" if "r" in mode else "write"):
        raise TypeError("the file must be a path, or a binary file object")
    inner = open(file, mode[0] + "b") if is_path else file  # noqa: SIM115
    binary = open_binary(cipher, inner, mode, context, closes_inner=is_path)
    return TextFile(binary, encoding, errors, newline) if "t" in mode else binary


def open_binary(cipher: Chunked, inner: Any, mode: str, context: bytes, closes_inner: bool) -> Reader | Writer:
    try:
        return (Reader if "r" in mode else Writer)(cipher, context, inner, closes_inner)
    except BaseException:
        if closes_inner:
            inner.close()
        raise
