"""The fsspec file system `masked`, which encrypts the files of any other.

It does what the inner one does, and the store never sees plaintext. So each method of fsspec's is ours, is in
`PASSED_ON`, or is in `INHERITED` with its reason.
"""

from __future__ import annotations

import errno
import io
import os
from collections.abc import Callable, Iterator
from typing import Any

try:
    import fsspec
    from fsspec.implementations.chained import ChainedFileSystem
except ImportError as error:
    raise ImportError("masked:// needs fsspec 2025.10 or later: older ones lose the path") from error
from fsspec.callbacks import DEFAULT_CALLBACK
from fsspec.implementations.local import LocalFileSystem
from fsspec.spec import AbstractBufferedFile

from masked_aead._binary import Reader, Writer, describe
from masked_aead._destinations import local_destination
from masked_aead._files import BLOCK_SIZE, TextFile, check_text_options, is_local
from masked_aead._listings import Details, Listings, with_size
from masked_aead._native import Keys, message_len
from masked_aead._rekey import rekey
from masked_aead._sources import Ends, open_stored, past_a_useless_cache
from masked_aead._stores import Guarded, Place, speaks

# These touch no contents, or move sealed bytes as they are.
PASSED_ON = [
    "checksum",
    "copy",
    "cp_file",
    "created",
    "exists",
    "invalidate_cache",
    "isdir",
    "isfile",
    "lexists",
    "makedirs",
    "mkdir",
    "modified",
    "mv",
    "rm",
    "rm_file",
    "rmdir",
    "ukey",
]

INHERITED = {
    "it is another name for a method in one of these lists": [
        "cp",
        "delete",
        "disk_usage",
        "download",
        "listdir",
        "makedir",
        "mkdirs",
        "move",
        "read_bytes",
        "rename",
        "stat",
        "upload",
        "write_bytes",
    ],
    "it reaches files only through our own methods": [
        "cat",
        "cat_ranges",
        "get",
        "get_mapper",
        "head",
        "pipe",
        "put",
        "read_block",
        "read_text",
        "size",
        "sizes",
        "tail",
        "tree",
        "write_text",
    ],
    "it commits or discards our own writers": ["end_transaction", "start_transaction", "transaction"],
    "it is about this object and its options, which hold no key": [
        "clear_instance_cache",
        "current",
        "from_dict",
        "from_json",
        "to_dict",
        "to_json",
    ],
    "it refuses, since the inner one's answer would stand for the sealed bytes": ["fsid", "sign"],
}

PATH_ARGUMENTS = ("path", "path1", "path2")


class StoredFile(Reader):
    """A reader that is pickled by its name, with no key."""

    fs: MaskedFileSystem
    options: dict[str, Any]

    @property
    def path(self) -> Any:
        return self.name

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopen, (self.fs, self.path, self.options, self.tell())


def _reopen(fs: MaskedFileSystem, path: str, options: dict[str, Any], position: int) -> Any:
    file = fs.open(path, **options)
    if position:
        file.seek(position)
    return file


class CachedFile(AbstractBufferedFile):  # type: ignore[misc]
    """A reader in the shape that a `blockcache` in front of us needs."""

    def __init__(self, reader: StoredFile, block_size: int | None) -> None:
        self.reader = reader
        super().__init__(reader.fs, reader.path, "rb", block_size, cache_type="none", size=reader.size)

    def _fetch_range(self, start: int, end: int) -> bytes:
        self.reader.seek(start)
        return self.reader.read(end - start)

    def close(self) -> None:
        super().close()
        self.reader.close()


class MaskedFileSystem(ChainedFileSystem):  # type: ignore[misc]
    """As in `masked://::s3://bucket/table.parquet`. Files under one context can be swapped for each other.

    It is told where to find its keys and is never given one, since Dask pickles a file system's options.
    """

    protocol = "masked"
    # A cached one would keep its keys after a rotation.
    cachable = False
    # Otherwise fsspec could hand out the inner file's own path.
    local_file = False

    def __init__(
        self,
        key_file: str | os.PathLike[str] | None = None,
        suite: str = "ocb3",
        context: bytes | list[int] = b"",
        target_protocol: str | None = None,
        target_options: dict[str, Any] | None = None,
        fs: Any = None,
        fo: str | None = None,
        *,
        key_env: str | None = None,
        keys: Callable[[], Keys] | None = None,
        asynchronous: bool = False,
    ) -> None:
        super().__init__()
        if [key_file, key_env, keys].count(None) != 2:
            raise ValueError("masked:// needs exactly one of the options key_file, key_env and keys")
        if keys is not None and not callable(keys):
            raise TypeError("the option keys must be a function that returns Keys, so that no key travels in a task")
        message_len(suite, BLOCK_SIZE)  # It refuses an unknown suite.
        self.key_file, self.key_env, self._fetch_keys, self.suite = key_file, key_env, keys, suite
        # JSON makes a list of bytes.
        self.context = bytes(context if isinstance(context, list) else memoryview(context))
        self._keys_by_process: dict[int, Keys] = {}
        self.fs = fsspec.filesystem(target_protocol or "file", **(target_options or {})) if fs is None else fs
        self._ends: Ends = {}
        self._listings = Listings(self.fs, suite)
        self.root_marker = self.fs.root_marker
        # On the instance, since the class cannot know its inner file system.
        self._strip_protocol = self._inner_path
        self._parent = lambda path: self.fs._parent(self._inner_path(path))

    def _keys(self) -> Keys:
        """They are read on first use, so that a scheduler which only passes this object on needs none."""
        if os.getpid() not in self._keys_by_process:
            try:
                self._keys_by_process = {os.getpid(): self._read_keys()}
            except Exception as error:
                # zarr takes an OSError or a KeyError for a missing chunk, and returns zeros.
                source = "the key file" if self.key_file is not None else "the keys"
                raise ValueError(f"cannot read {source}: {error}") from error
        return self._keys_by_process[os.getpid()]

    def _read_keys(self) -> Keys:
        if self.key_file is not None:
            return Keys.from_file(self.key_file)
        if self.key_env is not None:
            if self.key_env not in os.environ:
                # The name is not repeated, since it may be a key in the wrong place.
                raise ValueError("the variable that key_env names is not set")
            return Keys.from_text(os.environ[self.key_env])
        keys: object = self._fetch_keys and self._fetch_keys()
        if not isinstance(keys, Keys):
            raise TypeError(f"the function must return Keys, not {type(keys).__name__}")
        return keys

    def _inner_path(self, path: Any) -> Any:
        if isinstance(path, list):
            return [self._inner_path(one) for one in path]
        return self.fs._strip_protocol(_unprefixed(path))

    def unstrip_protocol(self, name: str) -> str:
        return f"masked://::{self.fs.unstrip_protocol(self._inner_path(name))}"

    # Files

    def open(self, path: Any, mode: str = "rb", *arguments: Any, **options: Any) -> Any:
        if "r" not in mode and fsspec.core.get_compression(self._inner_path(path), options.get("compression")):
            raise ValueError("a compressor would not close this file, so compress through `fsspec.open`")
        if "b" in mode:
            return super().open(path, mode, *arguments, **options)
        text_options = {name: options.pop(name, None) for name in ("encoding", "errors", "newline")}
        check_text_options(**text_options)
        return TextFile(super().open(path, mode.replace("t", "") + "b", *arguments, **options), **text_options)

    def _open(self, path: str, mode: str = "rb", autocommit: bool = True, **options: Any) -> Any:
        if mode not in ("rb", "wb", "xb"):
            raise ValueError("a sealed file cannot be appended to or edited")
        keys, path = self._keys(), self._inner_path(path)
        if mode != "rb":
            place = Place(self.fs, path)
            destination = Guarded(place.destination(mode == "xb", not autocommit, **options), after=place.evict)
            return Writer.to(destination, path, keys, self.suite, self.context, is_deferred=not autocommit)
        if "size" not in options:
            return self._reader(self.fs, path, path, **options)
        # Only a `blockcache` says that, and it is the plaintext's.
        return CachedFile(self._reader(self.fs, path, path), options.get("block_size"))

    def _reader(self, fs: Any, path: str, name: str, **options: Any) -> StoredFile:
        keys = self._keys()

        def open_reader() -> StoredFile:
            file = open_stored(fs, path, self._ends, **options)
            is_near = is_local(file) or isinstance(fs, LocalFileSystem)
            block_size = options.get("block_size") or (None if is_near else BLOCK_SIZE)
            reader = StoredFile.over(file, name, keys, self.context, closes_file=True, block_size=block_size)
            reader.fs, reader.options = self, options
            return reader

        try:
            return open_reader()
        except OSError as error:
            # That is s3fs's `FileExpired`: the file has been replaced since a listing that it still trusts.
            if error.errno != errno.EBUSY:
                raise
        fs.invalidate_cache(path)
        return open_reader()

    def open_many(self, files: Any) -> list[Any]:
        """Without this, fsspec would look for it on the inner file system, and go round the cipher."""
        opened = []
        try:
            for file in files:
                opened.append(file.__enter__())
        except BaseException:
            for file in files:
                file.close()
            raise
        return opened

    def commit_many(self, files: Any) -> None:
        """fsspec has closed each of them already."""

    def cat_file(self, path: Any, start: int | None = None, end: int | None = None, **options: Any) -> bytes:
        keys, path = self._keys(), self._inner_path(path)
        if not start and end is None:
            fs, inner_path = past_a_useless_cache(self.fs, path)
            return keys._open_whole(describe(path), self.context, fs.cat_file(inner_path, **options))
        with self._reader(self.fs, path, path, **options) as file:
            start = start or 0
            if start < 0 or end is not None and end < 0:
                start, end, _ = slice(start, end).indices(file.size)
            if start:
                file.seek(start)
            return file.read(-1 if end is None else max(0, end - start))

    def pipe_file(self, path: Any, value: Any, mode: str = "overwrite", **options: Any) -> None:
        with self.open(path, _writing_mode(mode), **options) as file:
            file.write(value)

    def put_file(
        self, lpath: Any, rpath: Any, callback: Any = DEFAULT_CALLBACK, mode: str = "overwrite", **options: Any
    ) -> None:
        if os.path.isdir(lpath):
            self.fs.put_file(lpath, _unprefixed(rpath))
            return
        with open(lpath, "rb") as source:
            place = Place(self.fs, self._inner_path(rpath))
            if not isinstance(place.fs, LocalFileSystem) and not speaks(place.fs, "s3"):
                place.fs.makedirs(place.fs._parent(place.path), exist_ok=True)
            callback.set_size(os.fstat(source.fileno()).st_size)
            with self.open(rpath, _writing_mode(mode), **options) as file:
                _copy(source, file, callback)

    def get_file(
        self, rpath: Any, lpath: Any = None, callback: Any = DEFAULT_CALLBACK, outfile: Any = None, **options: Any
    ) -> None:
        outfile = lpath if fsspec.utils.isfilelike(lpath) else outfile
        if outfile is None and self.isdir(rpath):
            return os.makedirs(lpath, exist_ok=True)
        with self.open(rpath, "rb", **options) as source:
            callback.set_size(source.size if source.seekable() else None)
            if outfile is not None:
                return _copy(source, outfile, callback)
            # A part of the plaintext must not pass for the whole, least of all in a cache in front of us.
            lpath = os.path.abspath(lpath)
            os.makedirs(os.path.dirname(lpath), exist_ok=True)
            destination = local_destination(lpath, is_exclusive=False)
            try:
                buffered = io.BufferedWriter(destination.file)
                _copy(source, buffered, callback)
                buffered.detach()
                destination.complete()
                destination.publish()
            except BaseException:
                destination.discard()
                raise

    def touch(self, path: Any, truncate: bool = True, **options: Any) -> None:
        if truncate or not self.exists(path):
            self.pipe_file(path, b"", **options)
        else:
            self.fs.touch(_unprefixed(path), truncate=False, **options)

    def rekey(self, path: Any, callback: Any = DEFAULT_CALLBACK) -> int:
        """Seals again each file under `path` that is not under the sealing key, and returns how many.

        Each is replaced whole or not at all. It goes on past files that have changed or do not open, and then raises
        `RekeyIncomplete`, which names them.
        """
        return rekey(self, self._inner_path(path), callback)

    # Sizes and listings

    def info(self, path: Any, **options: Any) -> Details:
        path = self._inner_path(path)
        details: Details = self.fs.info(path, **options)
        if details["type"] != "file":
            return details
        # A cache would fetch the whole file for its header.
        place = Place(self.fs, path)
        version = {name: options[name] for name in ["version_id"] if name in options}
        with self._reader(place.fs, place.path, path, **version) as file:
            stored_size = getattr(file._owned, "size", None) or details["size"]
            size = None if stored_size is None else file._claimed_size(stored_size)
            # Nobody would read an empty file, and so nobody would notice that it had been cut.
            return with_size(details, len(file.read()) if size == 0 else size)

    def ls(self, path: Any, *arguments: Any, **options: Any) -> Any:
        return self._listings.convert(self.fs.ls(_unprefixed(path), *arguments, **options))

    def find(self, path: Any, *arguments: Any, **options: Any) -> Any:
        return self._listings.convert(self.fs.find(_unprefixed(path), *arguments, **options))

    def glob(self, path: Any, *arguments: Any, **options: Any) -> Any:
        return self._listings.convert(self.fs.glob(_unprefixed(path), *arguments, **options))

    def expand_path(self, path: Any, *arguments: Any, **options: Any) -> Any:
        return self._listings.convert(self.fs.expand_path(_unprefixed(path), *arguments, **options))

    def walk(self, path: Any, *arguments: Any, **options: Any) -> Iterator[Any]:
        for folder, folders, files in self.fs.walk(_unprefixed(path), *arguments, **options):
            yield folder, folders, self._listings.convert(files)

    def du(
        self, path: Any, total: bool = True, maxdepth: int | None = None, withdirs: bool = False, **options: Any
    ) -> Any:
        stored = self.fs.find(_unprefixed(path), maxdepth=maxdepth, withdirs=withdirs, detail=True, **options)
        # For a path that is itself a file, some give no details.
        stored = {name: details or self.fs.info(name) for name, details in stored.items()}
        listed = {name: details["size"] for name, details in self._listings.convert(stored).items()}
        sizes = {name: (stored[name]["size"] or 0) if size is None else size for name, size in listed.items()}
        return sum(sizes.values()) if total else sizes


def _unprefixed(path: Any) -> Any:
    """The rest is left for the inner file system to read, since a final slash means something to it."""
    if isinstance(path, list | tuple):
        return [_unprefixed(one) for one in path]
    return None if path is None else os.fspath(path).removeprefix("masked://").removeprefix("::")


def _writing_mode(mode: str) -> str:
    if mode not in ("overwrite", "create"):
        raise ValueError("the mode must be 'overwrite' or 'create': a sealed file cannot be appended to")
    return "xb" if mode == "create" else "wb"


def _copy(source: Any, target: Any, callback: Any) -> None:
    while piece := source.read(1 << 20):
        target.write(piece)
        callback.relative_update(len(piece))


def _pass_on(name: str) -> None:
    path_count = 2 if name in ("copy", "cp_file", "mv") else 1

    def method(self: MaskedFileSystem, *arguments: Any, **options: Any) -> Any:
        paths = [_unprefixed(path) for path in arguments[:path_count]]
        options = {key: _unprefixed(value) if key in PATH_ARGUMENTS else value for key, value in options.items()}
        return getattr(self.fs, name)(*paths, *arguments[path_count:], **options)

    setattr(MaskedFileSystem, name, method)


for _name in PASSED_ON:
    _pass_on(_name)
