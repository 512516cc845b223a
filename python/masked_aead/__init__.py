"""Authenticated encryption built on masking. Nothing here is audited, and only OCB3 is a standard."""

from masked_aead import aead
from masked_aead._columns import Column, DeterministicColumn
from masked_aead._native import CHUNK_LEN, HEADER_LEN, Chunked, Keyring, Keys, PartSealer
from masked_aead.errors import Altered, InvalidTag, RekeyIncomplete, Truncated, UnknownKey, WrongKeyOrContext

__all__ = [
    "CHUNK_LEN",
    "HEADER_LEN",
    "Altered",
    "Chunked",
    "Column",
    "DeterministicColumn",
    "InvalidTag",
    "Keyring",
    "Keys",
    "PartSealer",
    "RekeyIncomplete",
    "Truncated",
    "UnknownKey",
    "WrongKeyOrContext",
    "aead",
]
