"""A file that seals what is written to it. Either a call raises, or the message is whole."""

from __future__ import annotations

import errno
import io
import sys
import threading
import warnings
from types import TracebackType
from typing import TYPE_CHECKING, Any

from masked_aead._native import CHUNK_LEN, Chunked

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

# A long write is sealed this much at a time, which stays in the cache.
RUN_LEN = 16 * CHUNK_LEN


Handled = tuple[BaseException | None, TracebackType | None]
NOTHING: Handled = (None, None)


def _handled() -> Handled:
    """The exception that is being handled, and its traceback, which changes if it is raised again."""
    return sys.exc_info()[1:]


class Writer(io.BufferedIOBase):
    """Only `close` ends the message. Until then it opens as truncated, and so it stays if anything has gone wrong."""

    _is_open = False
    is_finished = False
    # A `with` block of ours knows this. Without it, `close` has to guess.
    has_block_raised: bool | None = None

    def __init__(self, cipher: Chunked, context: bytes, inner: Any, closes_inner: bool) -> None:
        self._sealer = cipher._sealer(context)
        self._inner = inner
        self._closes_inner = closes_inner
        self._lock = threading.RLock()
        # The start of a chunk.
        self._held = bytearray()
        self._position = 0
        self._has_failed = False
        self._handled_at_opening = _handled()
        self._send(self._sealer.header)
        self._is_open = True

    @property
    def closed(self) -> bool:
        return not self._is_open

    @property
    def mode(self) -> str:
        return "wb"

    @property
    def name(self) -> Any:
        return self._inner.name

    def writable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def write(self, data: ReadableBuffer, /) -> int:
        with self._lock, memoryview(data) as view:
            self._check()
            if "O" in "".join(view.format.split(":")[::2]):
                raise TypeError("this buffer holds pointers to objects: encode them as bytes")
            if not view.c_contiguous:
                raise TypeError("a contiguous buffer is required")
            if view.nbytes:
                # It stays so if anything below raises, since nobody can know how much the inner file then has.
                self._has_failed = True
                self._take(data if isinstance(data, bytes) else view.cast("B"))
                self._position += view.nbytes
                self._has_failed = False
            return view.nbytes

    def flush(self) -> None:
        """Flushes whole chunks only, since a short one would end the message."""
        with self._lock:
            self._check()
            self._has_failed = True
            self._flush_inner()
            self._has_failed = False

    def close(self) -> None:
        if self.has_block_raised is not None:
            self._close(finishes=not self.has_block_raised)
        elif not self._is_open or _handled() in (NOTHING, self._handled_at_opening):
            self._close(finishes=True)
        else:
            # Wrappers call a plain `close` on the way out of a block that raised.
            self._close(finishes=False)
            warnings.warn("an encrypted file was closed during an exception, so it opens as truncated", stacklevel=2)

    def __exit__(
        self, kind: type[BaseException] | None, value: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self._close(finishes=kind is None)

    def __del__(self) -> None:
        if self._is_open:
            self._close(finishes=False)
            warnings.warn("an encrypted file was not closed, so it opens as truncated", ResourceWarning, stacklevel=2)

    def _check(self) -> None:
        if not self._is_open:
            raise ValueError("I/O operation on closed file")
        if self._has_failed:
            raise OSError("an earlier write failed, so the message cannot be completed")

    def _take(self, data: bytes | memoryview) -> None:
        start = 0
        if self._held:
            start = CHUNK_LEN - len(self._held)
            self._held += data[:start]
            if len(self._held) < CHUNK_LEN:
                return
            self._send(self._sealer.seal(self._held, 0, CHUNK_LEN))
        end = len(data) - (len(data) - start) % CHUNK_LEN
        for run in range(start, end, RUN_LEN):
            self._send(self._sealer.seal(data, run, min(run + RUN_LEN, end)))
        self._held = bytearray(data[end:])

    def _send(self, sealed: bytes) -> None:
        while sealed:
            count = self._inner.write(sealed)
            # Only a raw file may take part of it. Many others do not say how much they took.
            if count is None and not isinstance(self._inner, io.RawIOBase):
                return
            if not count:
                raise BlockingIOError(errno.EAGAIN, "the inner file took no bytes")
            sealed = sealed[count:]

    def _flush_inner(self) -> None:
        if hasattr(self._inner, "flush"):
            self._inner.flush()

    def _close(self, finishes: bool) -> None:
        with self._lock:
            if not self._is_open:
                return
            try:
                if finishes:
                    self._check()
                    self._send(self._sealer.seal(self._held, 0, len(self._held)))
                    self._flush_inner()
                    self.is_finished = True
            finally:
                self._is_open = False
                self._handled_at_opening = NOTHING
                if self._closes_inner:
                    self._inner.close()
