"""Writing the sealed bytes of an fsspec file system."""

from __future__ import annotations

import contextlib
import errno
import os
import posixpath
import sys
from collections.abc import Callable
from typing import Any

from fsspec import AbstractFileSystem
from fsspec.implementations.cached import CachingFileSystem
from fsspec.implementations.dirfs import DirFileSystem
from fsspec.implementations.local import LocalFileSystem

from masked_aead._destinations import Destination, InPlace, already_exists, local_destination, temporary_name


def speaks(fs: Any, protocol: str) -> bool:
    return protocol in ([fs.protocol] if isinstance(fs.protocol, str) else fs.protocol)


def has_changed(path: str) -> OSError:
    return OSError(f"{path}: it changed while it was being sealed again")


class Place:
    """A path in the store itself, below any caches and `dir://`."""

    def __init__(self, fs: Any, path: str) -> None:
        self.caches: list[tuple[Any, str]] = []
        while isinstance(fs, CachingFileSystem | DirFileSystem):
            if isinstance(fs, DirFileSystem):
                path = fs._join(path)
            else:
                self.caches.append((fs, path))
            fs = fs.fs
        self.fs, self.path = fs, fs._strip_protocol(path)

    def evict(self) -> None:
        """Makes every cache above forget what was here."""
        self.fs.invalidate_cache(self.path)
        for cache, path in self.caches:
            with contextlib.suppress(FileNotFoundError, PermissionError):
                cache.pop_from_cache(path)
                # `simplecache` keeps no index to remove it from.
                if isinstance(copy := cache._check_file(path), str):
                    os.remove(copy)

    def destination(self, is_exclusive: bool, is_deferred: bool, **options: Any) -> Destination:
        """It is below the caches, since they upload whatever they hold when they are closed."""
        fs, path = self.fs, self.path
        if isinstance(fs, LocalFileSystem):
            if fs.auto_mkdir:
                fs.makedirs(fs._parent(path), exist_ok=True)
            return local_destination(path, is_exclusive)
        if speaks(fs, "s3"):
            return Upload(fs._open(path, "xb" if is_exclusive else "wb", autocommit=False, **options), is_deferred)
        if _inherits(fs, "mv") and _inherits(fs, "cp_file"):
            # Nothing can be moved here, as in an archive.
            return InPlace(fs.open(path, "xb" if is_exclusive else "wb", **options))
        return Moved(fs, path, is_exclusive, options)


def _inherits(fs: Any, method: str) -> bool:
    return getattr(getattr(fs, method), "__func__", None) is getattr(AbstractFileSystem, method)


class Upload(Destination):
    """S3 shows an object only once its upload is committed."""

    loss = "nothing was stored"

    def __init__(self, file: Any, is_deferred: bool) -> None:
        super().__init__(file)
        self.is_deferred = is_deferred

    def complete(self) -> None:
        if self.is_deferred:
            self.file.close()

    def publish(self) -> None:
        try:
            if self.is_deferred:
                self.file.commit()
            else:
                # Only now may closing commit it, which stores a small file in one request.
                self.file.autocommit = True
                self.file.close()
        except OSError as error:
            if "pre-conditions" not in str(error):
                raise
            raise (already_exists if "x" in self.file.mode else has_changed)(self.file.path) from None

    def discard(self) -> None:
        self.file.closed = True
        # As the interpreter ends, the thread that makes requests has stopped, and would be waited for in vain.
        if not sys.is_finalizing():
            self.file.discard()


class Moved(Destination):
    """A temporary name and then a move, for a store that may write in place. It is as atomic as that move."""

    loss = "nothing was stored"

    def __init__(self, fs: Any, path: str, is_exclusive: bool, options: dict[str, Any]) -> None:
        self.fs, self.path, self.is_exclusive = fs, path, is_exclusive
        self.temporary = posixpath.join(posixpath.dirname(path), temporary_name())
        self._check_name()
        super().__init__(fs._open(self.temporary, "wb", **options))

    def _check_name(self) -> None:
        if self.is_exclusive and self.fs.exists(self.path):
            raise already_exists(self.path)
        if self.fs.isdir(self.path):
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), self.path)

    def complete(self) -> None:
        self.file.close()

    def publish(self) -> None:
        self.fs.invalidate_cache(self.path)
        self._check_name()
        if _inherits(self.fs, "mv"):
            # That one would take brackets in a name for a pattern.
            self.fs.cp_file(self.temporary, self.path)
            self.fs.rm_file(self.temporary)
        else:
            self.fs.mv(self.temporary, self.path)

    def discard(self) -> None:
        if sys.is_finalizing() and self.fs.async_impl:
            self.file.closed = True
            return
        with contextlib.suppress(OSError):
            self.file.close()
        with contextlib.suppress(FileNotFoundError):
            self.fs.rm_file(self.temporary)


class Guarded(Destination):
    """Another destination, with a step before it is published and one after."""

    def __init__(self, inner: Destination, after: Callable[[], None], before: Callable[[], None] | None = None) -> None:
        super().__init__(inner.file)
        self.inner, self.before, self.after, self.loss = inner, before, after, inner.loss

    def complete(self) -> None:
        self.inner.complete()

    def publish(self) -> None:
        if self.before is not None:
            self.before()
        self.inner.publish()
        self.after()

    def discard(self) -> None:
        self.inner.discard()
