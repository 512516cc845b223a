"""A file that verifies what is read from it. It fetches the chunks that a read needs, and no others."""

from __future__ import annotations

import errno
import io
import operator
import sys
import threading
from typing import Any

from masked_aead._native import CHUNK_LEN, HEADER_LEN, Chunked

# The most chunks in one read of the inner file: few requests to an object store, in bounded memory.
MOST_CHUNKS = 1024
# `readline` peeks, and each peek copies.
PEEK_LEN = 1024


class Reader(io.BufferedIOBase):
    """The message runs from the inner file's position to its end. That end counts once the last chunk is verified."""

    _closes_inner = False

    def __init__(self, cipher: Chunked, context: bytes, inner: Any, closes_inner: bool) -> None:
        self._cipher = cipher
        self._inner = inner
        self._lock = threading.RLock()
        self._is_seekable = hasattr(inner, "seekable") and inner.seekable()
        self._start = inner.tell() if self._is_seekable else 0
        self._opener = cipher._opener(context, self._fetch(HEADER_LEN))
        self._position = 0
        # Verified plaintext, and where it is in the message.
        self._held = b""
        self._held_start = 0
        # The chunk that the inner file is at, if that is known.
        self._next_chunk: int | None = 0
        self._verified_len: int | None = None
        self._closes_inner = closes_inner

    @property
    def mode(self) -> str:
        return "rb"

    @property
    def name(self) -> Any:
        return self._inner.name

    @property
    def size(self) -> int:
        """The plaintext's length, verified. The inner file must be able to seek."""
        with self._lock:
            if self._verified_len is None:
                self._check_seekable()
                self._next_chunk = None
                self._inner.seek(0, io.SEEK_END)
                claimed = self._cipher.message_len(self._inner.tell() - self._start)
                self._load(claimed // CHUNK_LEN, 1)
            # If the file has grown meanwhile, that chunk was not the last.
            return self.size if self._verified_len is None else self._verified_len

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return bool(self._is_seekable)

    def tell(self) -> int:
        self._check_open()
        return self._position

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        self._check_open()
        self._check_seekable()
        if whence not in (io.SEEK_SET, io.SEEK_CUR, io.SEEK_END):
            raise ValueError("whence must be 0, 1 or 2")
        origin = self.size if whence == io.SEEK_END else self._position if whence == io.SEEK_CUR else 0
        position = origin + operator.index(offset)
        if position < 0:
            raise ValueError("a position cannot be negative")
        self._position = position
        return position

    def peek(self, size: int = 1, /) -> bytes:
        with self._lock:
            return self._bytes_at(self._position, max(size, PEEK_LEN), needed=1)

    def read1(self, size: int | None = -1, /) -> bytes:
        with self._lock:
            size = CHUNK_LEN if size is None or size < 0 else size
            piece = self._bytes_at(self._position, size, needed=size)
            self._position += len(piece)
            return piece

    def read(self, size: int | None = -1, /) -> bytes:
        # Another thread may seek as soon as this one waits.
        start = position = self._position
        end = self._position = sys.maxsize if size is None or size < 0 else start + size
        pieces = []
        try:
            with self._lock:
                while piece := self._bytes_at(position, end - position, needed=end - position):
                    pieces.append(piece)
                    position += len(piece)
        except BaseException:
            position = start
            raise
        finally:
            if self._position == end:
                self._position = position
        return b"".join(pieces)

    def close(self) -> None:
        if not self.closed:
            super().close()
            self._held = b""
            if self._closes_inner:
                self._inner.close()

    def _check_open(self) -> None:
        if self.closed:
            raise ValueError("I/O operation on closed file")

    def _check_seekable(self) -> None:
        if not self._is_seekable:
            raise io.UnsupportedOperation("the inner file cannot seek, nor go back to a chunk whose read has failed")

    def _bytes_at(self, position: int, most: int, needed: int) -> bytes:
        """Up to `most` bytes, and none only at the verified end. If it has to fetch, it does so for `needed` bytes."""
        self._check_open()
        if most == 0:
            return b""
        if not 0 <= position - self._held_start < len(self._held):
            # Nothing shows whether a far position is in the message but the file's own end.
            first = position // CHUNK_LEN
            if first != self._next_chunk and self._verified_len is None and self._is_past_the_file(first):
                return self._bytes_at(position, most, needed) if position < self.size else b""
            if self._verified_len is not None and position >= self._verified_len:
                return b""
            self._load(first, min((position + needed - 1) // CHUNK_LEN + 1 - first, MOST_CHUNKS))
        start = position - self._held_start
        return self._held[start : start + most]

    def _is_past_the_file(self, chunk: int) -> bool:
        self._check_seekable()
        self._next_chunk = None
        self._inner.seek(0, io.SEEK_END)
        return bool(self._place_of(chunk) >= self._inner.tell())

    def _place_of(self, chunk: int) -> int:
        return self._start + HEADER_LEN + chunk * self._opener.sealed_chunk_len

    def _load(self, first: int, count: int) -> None:
        is_in_place = self._next_chunk == first
        self._next_chunk = None
        # Others may have moved a file that can seek: those of fsspec's `memory` are shared.
        if self._is_seekable or not is_in_place:
            self._check_seekable()
            self._inner.seek(self._place_of(first))
        sealed = self._fetch(count * self._opener.sealed_chunk_len)
        self._held = self._opener.open(first, sealed)
        self._held_start = first * CHUNK_LEN
        if len(sealed) % self._opener.sealed_chunk_len:
            self._verified_len = self._held_start + len(self._held)
        else:
            self._next_chunk = first + len(self._held) // CHUNK_LEN

    def _fetch(self, count: int) -> bytes:
        """Reads so many bytes, or up to the end."""
        pieces = []
        while count:
            piece = self._inner.read(count)
            if piece is None:
                raise BlockingIOError(errno.EAGAIN, "the inner file has no bytes yet")
            if not piece:
                break
            pieces.append(piece)
            count -= len(piece)
        return b"".join(pieces)
