"""`io`'s manners for the native reader and writer, and when a writer's message counts as finished."""

from __future__ import annotations

import io
import sys
import warnings
from collections.abc import Iterable
from types import TracebackType
from typing import TYPE_CHECKING, Any, NoReturn, Self

from masked_aead import _native
from masked_aead._destinations import Destination

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer, WriteableBuffer

Handled = tuple[BaseException | None, TracebackType | None]
NOTHING: Handled = (None, None)


def _handled() -> Handled:
    """The exception that is being handled, and its traceback, which changes if it is raised again."""
    return sys.exc_info()[1:]


class File:
    """What `io.BufferedIOBase` would give, if a native class could inherit from it."""

    mode: str
    name: Any

    def tell(self) -> int:
        raise NotImplementedError

    def _if_open(self, answer: bool) -> bool:
        self.tell()
        return answer

    def _unsupported(self, *arguments: object) -> NoReturn:
        raise io.UnsupportedOperation(f"an encrypted file in the mode {self.mode!r} cannot do that")

    fileno = detach = truncate = _unsupported

    def readable(self) -> bool:
        return self._if_open(self.mode == "rb")

    def writable(self) -> bool:
        return self._if_open(self.mode == "wb")

    def isatty(self) -> bool:
        return self._if_open(False)

    def __enter__(self) -> Self:
        self.tell()
        return self

    def __repr__(self) -> str:
        return f"<encrypted file {self.name!r}, mode {self.mode!r}>"


@io.BufferedIOBase.register
class Reader(_native.Reader, File):
    """Verifies what is read from it."""

    mode = "rb"
    _owned: Any = None

    @classmethod
    def over(
        cls,
        file: Any,
        name: Any,
        keys: _native.Keys,
        context: ReadableBuffer,
        *,
        closes_file: bool,
        block_size: int | None,
    ) -> Self:
        """With a `block_size`, each read of `file` is taken for a request to a store."""
        try:
            reader = cls(keys, context, file, describe(name), hasattr(file, "seekable") and file.seekable(), block_size)
        except BaseException:
            if closes_file:
                file.close()
            raise
        reader.name = name
        reader._owned = file if closes_file else None
        return reader

    write = writelines = File._unsupported

    def readinto1(self, buffer: WriteableBuffer, /) -> int:
        with memoryview(buffer) as view:
            return self.readinto(view.cast("B")[: _native.CHUNK_LEN - self.tell() % _native.CHUNK_LEN])

    def readlines(self, hint: int | None = -1, /) -> list[bytes]:
        lines, length = [], 0
        for line in self:
            lines.append(line)
            length += len(line)
            if hint is not None and 0 < hint <= length:
                break
        return lines

    def flush(self) -> None:
        self.tell()

    def close(self) -> None:
        if self._close() and self._owned is not None:
            self._owned.close()

    def __exit__(self, *details: object) -> None:
        self.close()

    def __del__(self) -> None:
        self.close()


@io.BufferedIOBase.register
class Writer(_native.Writer, File):
    """Seals what is written to it. Only a `close` that nothing has gone wrong before ends the message."""

    mode = "wb"
    _destination: Destination
    _is_deferred = False
    _is_finished = False
    _handled_at_opening = NOTHING
    # How a `with` block of ours was left, once it has been. Without that, `close` has to guess.
    _left_by: tuple[type[BaseException] | None] | None = None

    @classmethod
    def to(
        cls,
        destination: Destination,
        name: Any,
        keys: _native.Keys,
        suite: str,
        context: ReadableBuffer,
        *,
        is_vault_file: bool = False,
        is_deferred: bool = False,
    ) -> Self:
        """If it `is_deferred`, the file gets its name at `commit`, as fsspec's transactions want."""
        try:
            writer = cls(keys, suite, context, is_vault_file, destination.file, describe(name))
            writer.name, writer._destination, writer._is_deferred = name, destination, is_deferred
            writer._handled_at_opening = _handled()
        except BaseException:
            destination.discard()
            raise
        return writer

    read = read1 = readinto = readinto1 = readline = readlines = seek = __next__ = File._unsupported

    def __iter__(self) -> Self:
        # pandas takes only what is iterable for a file.
        return self

    def seekable(self) -> bool:
        return self._if_open(False)

    def writelines(self, lines: Iterable[ReadableBuffer], /) -> None:
        for line in lines:
            self.write(line)

    def close(self) -> None:
        if self._left_by is None:
            # Wrappers call a plain `close` on the way out of a block that raised.
            is_unwinding = _handled() not in (NOTHING, self._handled_at_opening)
            self._abandon("it was closed during an exception") if is_unwinding else self._finish()
        elif (kind := self._left_by[0]) is None:
            self._finish()
        else:
            # The traceback of an error says enough, but these others end a program or a generator in silence.
            is_loud = issubclass(kind, Exception | KeyboardInterrupt)
            self._abandon(None if is_loud else f"its block was left by {kind.__name__}")

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> None:
        self._left_by = (kind,)
        self.close()

    def __del__(self) -> None:
        if hasattr(self, "_destination"):
            self._abandon("it was never closed")

    def commit(self) -> None:
        self._close(False)  # In a child process, this refuses.
        if not self._is_finished:
            self.discard()
            raise OSError(f"{describe(self.name)} is in this transaction, but was not finished")
        self._destination.publish()

    def discard(self) -> None:
        self._close(False)
        self._destination.discard()

    def _finish(self) -> None:
        self._handled_at_opening = NOTHING
        if self.closed:
            return
        try:
            if self._close(True):
                self._destination.complete()
                self._is_finished = True
                if not self._is_deferred:
                    self._destination.publish()
        except BaseException:
            if self.closed:
                self._is_finished = False
                self._destination.discard()
            raise

    def _abandon(self, reason: str | None) -> None:
        self._handled_at_opening = NOTHING
        if self._is_inherited() or not self._close(False):
            return
        try:
            self._destination.discard()
        finally:
            if reason is not None:
                message = f"the encrypted file {describe(self.name)} is unfinished: {reason}, so"
                warnings.warn(f"{message} {self._destination.loss}", stacklevel=3)


def describe(name: Any) -> str:
    """A file's name for a message. It has no surrogates, which a name that is not UTF-8 would bring."""
    return str(name).encode(errors="backslashreplace").decode()
