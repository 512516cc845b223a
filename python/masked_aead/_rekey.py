"""Sealing a folder's files again, under the sealing key."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from fsspec.implementations.local import LocalFileSystem

from masked_aead._binary import Writer
from masked_aead._stores import Guarded, Place, has_changed, speaks
from masked_aead.errors import InvalidTag, RekeyIncomplete

if TYPE_CHECKING:
    from masked_aead.filesystem import MaskedFileSystem

PIECE_LEN = 1 << 20
# What S3 keeps about an object and takes back under the same name. Lifecycle and access rules can depend on them.
S3_ATTRIBUTES = [
    "BucketKeyEnabled",
    "CacheControl",
    "ContentDisposition",
    "ContentEncoding",
    "ContentLanguage",
    "ContentType",
    "Metadata",
    "ServerSideEncryption",
    "SSEKMSKeyId",
    "StorageClass",
]


def rekey(fs: MaskedFileSystem, path: str, callback: Any) -> int:
    # Keys that cannot be had are no fault of any one file.
    fs._keys()
    root = Place(fs.fs, path)
    root.fs.invalidate_cache()
    if not fs.exists(path):
        raise FileNotFoundError(path)
    rewritten, failures = 0, dict[str, Exception]()
    names = list(_local_files(fs, path, set(), failures)) if isinstance(root.fs, LocalFileSystem) else fs.find(path)
    callback.set_size(len(names))
    for name in callback.wrap(names):
        try:
            rewritten += _rekey_file(fs, name)
        except (InvalidTag, OSError) as error:
            failures[name] = error
    if failures:
        raise RekeyIncomplete(rewritten, failures)
    return rewritten


def _local_files(fs: MaskedFileSystem, path: str, seen: set[str], failures: dict[str, Exception]) -> Iterator[str]:
    """`find` would pass in silence over a link to a folder, and over one that cannot be listed."""
    if not fs.isdir(path):
        yield path
    elif (real_path := os.path.realpath(Place(fs.fs, path).path)) not in seen:
        seen.add(real_path)
        try:
            names = sorted(fs.ls(path, detail=False))
        except OSError as error:
            names, failures[path] = [], error
        for name in names:
            yield from _local_files(fs, name, seen, failures)


def _rekey_file(fs: MaskedFileSystem, name: str) -> bool:
    place = Place(fs.fs, name)
    at_first = _fresh_details(place)
    if at_first["type"] != "file" or at_first["size"] == 0:
        return False

    def check_unchanged() -> None:
        if _fresh_details(place) != at_first:
            raise has_changed(name)

    with fs._reader(place.fs, place.path, name) as reader:
        if reader.key_index == 0:
            return False
        options = _s3_options(place, at_first["ETag"]) if speaks(place.fs, "s3") else {}
        stored = place.destination(is_exclusive=False, is_deferred=False, **options)
        # On S3 too, since MinIO lets `IfMatch` pass for an object that has been deleted.
        destination = Guarded(stored, after=place.evict, before=check_unchanged)
        form = reader._is_vault_file()
        with Writer.to(destination, name, fs._keys(), reader.suite, fs.context, is_vault_file=form) as writer:
            shutil.copyfileobj(reader, writer, PIECE_LEN)
    return True


def _s3_options(place: Place, version: str) -> dict[str, Any]:
    bucket, key, _ = place.fs.split_path(place.path)
    head = place.fs.call_s3("head_object", Bucket=bucket, Key=key)
    options = {name: head[name] for name in S3_ATTRIBUTES if name in head}
    # Reading tags needs a permission of its own, without which S3 does not count them either.
    if head.get("TagCount") or "x-amz-tagging-count" in head["ResponseMetadata"]["HTTPHeaders"]:
        options["Tagging"] = urlencode(place.fs.get_tags(place.path))
    # S3 compares as it writes, which leaves no gap for another writer.
    return options | {"IfMatch": version}


def _fresh_details(place: Place) -> dict[str, Any]:
    place.fs.invalidate_cache(place.path)
    # Our own reading changes the time of access.
    return {name: value for name, value in place.fs.info(place.path).items() if name not in ("atime", "time")}
