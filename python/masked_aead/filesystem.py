"""The fsspec file system `masked`, which encrypts the files of any other."""

from __future__ import annotations

import contextlib
import functools
import os
from typing import Any

from masked_aead._files import TextFile, check_text_options, open_binary
from masked_aead._native import CHUNK_LEN, Chunked
from masked_aead._writer import Writer
from masked_aead.errors import InvalidTag

try:
    import fsspec
    from fsspec.implementations.chained import ChainedFileSystem
except ImportError as error:
    raise ImportError("masked:// needs fsspec 2025.10 or later: older ones lose the path") from error


def _commit(file: Writer, inner: Any) -> None:
    if not file.is_finished:
        inner.discard()
        raise OSError("an encrypted file in this transaction was not finished")
    inner.commit()


class MaskedFileSystem(ChainedFileSystem):  # type: ignore[misc]
    """As in `masked://::s3://bucket/table.parquet`. Files under one context can be swapped for each other.

    It takes the name of a key file and never a key, since Dask pickles a file system's options.
    """

    protocol = "masked"
    # A cached one would keep its key after the key file has changed.
    cachable = False

    def __init__(
        self,
        key_file: str | os.PathLike[str],
        suite: Any = "ocb3",
        context: bytes = b"",
        target_protocol: str | None = None,
        target_options: dict[str, Any] | None = None,
        fs: Any = None,
        fo: str | None = None,
    ) -> None:
        super().__init__()
        self.key_file = key_file
        self.suite = suite
        self.context = bytes(memoryview(context))
        self.fs = fsspec.filesystem(target_protocol or "file", **(target_options or {})) if fs is None else fs
        self.root_marker = self.fs.root_marker
        # On the instance, since the class cannot know its inner file system.
        self._strip_protocol = self._inner_path
        self._parent = lambda path: self.fs._parent(self._inner_path(path))

    @functools.cached_property
    def _cipher(self) -> Chunked:
        """Read on first use, so that a scheduler which only passes this object on needs no key."""
        try:
            return Chunked.from_key_file(self.key_file, self.suite)
        except OSError as error:
            # fsspec would take an OSError for a folder that is not there, and report it as empty.
            raise ValueError(f"cannot read the key file: {error}") from None

    def _inner_path(self, path: Any) -> Any:
        if isinstance(path, list):
            return [self._inner_path(one) for one in path]
        return self.fs._strip_protocol(os.fspath(path).removeprefix("masked://").removeprefix("::"))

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
        cipher = self._cipher
        if mode == "rb":
            # The inner file would read megabytes ahead.
            options.setdefault("cache_type", "none")
        is_in_transaction = mode != "rb" and not autocommit
        if is_in_transaction:
            options["autocommit"] = False
        # Not `_open`: some file systems lack it, and the default discards what it is given.
        inner = self.fs.open(path, mode, **options)
        file: Any = open_binary(cipher, inner, mode, self.context, closes_inner=True)
        if is_in_transaction:
            file.commit, file.discard = functools.partial(_commit, file, inner), inner.discard
        return file

    def open_many(self, files: Any) -> list[Any]:
        """Without this, fsspec would look for it on the inner file system, and go round the cipher."""
        return [file.__enter__() for file in files]

    def commit_many(self, files: Any) -> None:
        """fsspec has closed each of them already."""

    def _with_plain_size(self, details: dict[str, Any]) -> dict[str, Any]:
        if details["type"] != "file":
            return details
        size = self._cipher.message_len(details["size"])
        # Whoever reads exactly this many bytes meets the last chunk, and so any truncation, unless that chunk is empty.
        if size % CHUNK_LEN == 0:
            with self._open(details["name"]) as file:
                size = file.size
        return {**details, **{name: size for name in ("size", "Size") if name in details}}

    def info(self, path: Any, **options: Any) -> dict[str, Any]:
        try:
            return self._with_plain_size(self.fs.info(self._inner_path(path), **options))
        except InvalidTag as error:
            error.add_note(f"in {path}")
            raise

    def ls(self, path: Any, detail: bool = True, **options: Any) -> list[Any]:
        listing: list[Any] = self.fs.ls(self._inner_path(path), detail=detail, **options)
        return [self._listed(details) for details in listing] if detail else listing

    def _listed(self, details: dict[str, Any]) -> dict[str, Any]:
        """A file that is not ours, or is still being written, has no size, and does not spoil the listing."""
        with contextlib.suppress(InvalidTag, OSError):
            return self._with_plain_size(details)
        return {**details, "size": None}

    def cp_file(self, path1: Any, path2: Any, **options: Any) -> None:
        self.fs.cp_file(self._inner_path(path1), self._inner_path(path2), **options)

    def mv(self, path1: Any, path2: Any, *arguments: Any, **options: Any) -> None:
        self.fs.mv(self._inner_path(path1), self._inner_path(path2), *arguments, **options)

    def invalidate_cache(self, path: Any = None) -> None:
        self.fs.invalidate_cache(None if path is None else self._inner_path(path))


def _pass_on(name: str) -> None:
    def method(self: MaskedFileSystem, path: Any, *arguments: Any, **options: Any) -> Any:
        return getattr(self.fs, name)(self._inner_path(path), *arguments, **options)

    setattr(MaskedFileSystem, name, method)


# These touch no contents.
for _name in [
    "created",
    "exists",
    "isdir",
    "isfile",
    "makedirs",
    "mkdir",
    "modified",
    "rm",
    "rm_file",
    "rmdir",
    "ukey",
]:
    _pass_on(_name)
