"""The inner file system's listings, with the plaintexts' sizes and without our temporary files. They read no file."""

from __future__ import annotations

from typing import Any

from masked_aead._destinations import TEMPORARY_NAME
from masked_aead._native import message_len
from masked_aead.errors import Truncated

Details = dict[str, Any]


def with_size(details: Details, size: int | None) -> Details:
    return {**details, **{name: size for name in ("size", "Size") if name in details}}


class Listings:
    def __init__(self, fs: Any, suite: str) -> None:
        self.fs, self.suite = fs, suite

    def convert(self, listing: Any) -> Any:
        """Takes a list of names or of details, or details by name."""
        if isinstance(listing, dict):
            return {name: self.entry(details) for name, details in listing.items() if not TEMPORARY_NAME.search(name)}
        kept = (it for it in listing if not TEMPORARY_NAME.search(it if isinstance(it, str) else it["name"]))
        return [it if isinstance(it, str) else self.entry(it) for it in kept]

    def entry(self, details: Details) -> Details:
        is_file = details.get("type") == "file" or details.get("islink") and self.fs.isfile(details["name"])
        return with_size(details, self.size(details["size"])) if is_file and "size" in details else details

    def size(self, stored: int | None) -> int | None:
        """It is unverified, and `None` if no message has that length."""
        try:
            return None if stored is None else message_len(self.suite, stored)
        except (Truncated, OverflowError):
            return None
