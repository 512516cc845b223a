"""Sealing a folder's files again, under the sealing key."""

from __future__ import annotations

import shutil
from typing import TYPE_CHECKING, Any

from masked_aead._binary import Writer
from masked_aead._stores import Guarded, Place, has_changed, speaks
from masked_aead.errors import InvalidTag, RekeyIncomplete

if TYPE_CHECKING:
    from masked_aead.filesystem import MaskedFileSystem

PIECE_LEN = 1 << 20


def rekey(fs: MaskedFileSystem, path: str, callback: Any) -> int:
    # Keys that cannot be had are no fault of any one file.
    fs._keys()
    root = Place(fs.fs, path)
    root.fs.invalidate_cache()
    names = fs.find(path)
    if not names and not fs.exists(path):
        raise FileNotFoundError(path)

    rewritten, failures = 0, dict[str, Exception]()
    callback.set_size(len(names))
    for name in callback.wrap(names):
        try:
            rewritten += _rekey_file(fs, name)
        except (InvalidTag, OSError) as error:
            failures[name] = error
    if failures:
        raise RekeyIncomplete(rewritten, failures)
    return rewritten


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
        # S3 compares as it writes, which leaves no gap for another writer.
        condition = {"IfMatch": at_first["ETag"]} if speaks(place.fs, "s3") else {}
        stored = place.destination(is_exclusive=False, is_deferred=False, **condition)
        destination = Guarded(stored, after=place.evict, before=None if condition else check_unchanged)
        form = reader._is_vault_file()
        with Writer.to(destination, name, fs._keys(), reader.suite, fs.context, is_vault_file=form) as writer:
            shutil.copyfileobj(reader, writer, PIECE_LEN)
    return True


def _fresh_details(place: Place) -> dict[str, Any]:
    place.fs.invalidate_cache(place.path)
    # Our own reading changes the time of access.
    return {name: value for name, value in place.fs.info(place.path).items() if name not in ("atime", "time")}
