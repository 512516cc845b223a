"""Reading the sealed bytes of an fsspec file system."""

from __future__ import annotations

import io
from typing import Any

from fsspec.implementations.cached import CachingFileSystem
from fsspec.implementations.local import LocalFileSystem
from fsspec.implementations.memory import MemoryFile, MemoryFileSystem

from masked_aead._native import CHUNK_LEN
from masked_aead._stores import Place, speaks

# Sealed bytes by their path, version, offset and length.
Ends = dict[tuple[str, str, int, int], bytes]


def past_a_useless_cache(fs: Any, path: str) -> tuple[Any, str]:
    """fsspec's block cache keeps nothing of a file that is near already, and fails on it."""
    place = Place(fs, path)
    is_useless = type(fs) is CachingFileSystem and isinstance(place.fs, LocalFileSystem | MemoryFileSystem)
    return (place.fs, place.path) if is_useless else (fs, path)


def open_stored(fs: Any, path: str, ends: Ends, **options: Any) -> Any:
    """The sealed bytes, with no reading ahead, since our reader does its own."""
    fs, path = past_a_useless_cache(fs, path)
    if not Place(fs, path).caches:
        options.setdefault("cache_type", "none")
    # Without a listing to trust, s3fs asks for the object's current version as it opens it.
    is_version_fresh = speaks(fs, "s3") and fs._parent(path) not in fs.dircache
    file = fs.open(path, "rb", **options)
    if isinstance(file, MemoryFile):
        # All who open it get the same object, and so one position.
        return io.BytesIO(file.getvalue())
    if is_version_fresh and "ETag" in file.details:
        return WithKnownEnds(file, ends)
    return Download(file) if speaks(fs, "http") else file


class Wrapper:
    def __init__(self, file: Any) -> None:
        self.file = file

    def __getattr__(self, name: str) -> Any:
        return getattr(self.file, name)


class WithKnownEnds(Wrapper):
    """An object whose header and last chunk are fetched once. pyarrow opens a file again and again, and seeks to its end."""

    MOST_ENDS = 64

    def __init__(self, file: Any, ends: Ends) -> None:
        super().__init__(file)
        self.ends = ends

    def read(self, size: int) -> Any:
        start = self.file.tell()
        if size > 2 * CHUNK_LEN or 0 < start < self.file.size - size:
            return self.file.read(size)
        key = (self.file.path, self.file.details["ETag"], start, size)
        if (piece := self.ends.get(key)) is None:
            if len(self.ends) >= self.MOST_ENDS:
                self.ends.clear()
            piece = self.ends[key] = self.file.read(size)
        self.file.seek(start + len(piece))
        return piece


class Download(Wrapper):
    """A file over HTTP, whose server may give no ranges."""

    def seekable(self) -> bool:
        # One of unknown size says that it can seek, and cannot.
        return hasattr(self.file, "cache")

    def read(self, size: int) -> Any:
        try:
            return self.file.read(size)
        except ValueError:
            if not self.seekable():
                raise
        # The server has sent the whole file for a range, so only a request for the whole will do.
        ranged, self.file = self.file, io.BytesIO(self.file.fs.cat_file(self.file.path))
        self.file.seek(ranged.tell())
        ranged.close()
        return self.file.read(size)
