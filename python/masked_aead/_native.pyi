import io
from typing import IO, ClassVar, Literal, Self, TypeAlias, final, overload, type_check_only

from _typeshed import ReadableBuffer as Buffer
from _typeshed import StrOrBytesPath, StrPath
from typing_extensions import disjoint_base

from masked_aead._reader import Reader
from masked_aead._writer import Writer

__all__ = [
    "CHUNK_LEN",
    "HEADER_LEN",
    "Aead",
    "Aes128Dae",
    "Aes128Daead",
    "Aes128Gocb1",
    "Aes128Gocb2",
    "Aes128Ocb3",
    "Aes128Paead1",
    "Aes128Paead2",
    "Aes192Dae",
    "Aes192Daead",
    "Aes192Gocb1",
    "Aes192Gocb2",
    "Aes192Ocb3",
    "Aes192Paead1",
    "Aes192Paead2",
    "Aes256Dae",
    "Aes256Daead",
    "Aes256Gocb1",
    "Aes256Gocb2",
    "Aes256Ocb3",
    "Aes256Paead1",
    "Aes256Paead2",
    "Chunked",
    "Keyring",
    "Lae1",
    "Lae2",
    "Lae3",
    "Mro4",
    "Mro6",
    "Mrs4",
    "Mrs6",
    "Mrso4",
    "Mrso6",
    "Opener",
    "Opp4",
    "Opp6",
    "PartSealer",
    "PomdSha256",
    "PomdSha512",
    "Sealer",
]

_Suite: TypeAlias = Literal["ocb3", "opp6", "mro6", "daead"]
_File: TypeAlias = StrOrBytesPath | IO[bytes] | io.IOBase

CHUNK_LEN: int
HEADER_LEN: int

@final
class Chunked:
    def __new__(cls, key: Buffer, suite: _Suite = "ocb3") -> Self: ...
    @staticmethod
    def generate_key() -> bytes: ...
    @staticmethod
    def from_key_file(path: StrPath, suite: _Suite = "ocb3") -> Chunked: ...
    @property
    def suite(self) -> _Suite: ...
    def encrypt(self, data: Buffer, context: Buffer = ...) -> bytes: ...
    def decrypt(self, data: Buffer, context: Buffer = ...) -> bytes: ...
    @overload
    def open(self, file: _File, mode: Literal["r", "rb"] = "rb", *, context: Buffer = b"") -> Reader: ...
    @overload
    def open(self, file: _File, mode: Literal["w", "wb", "x", "xb"], *, context: Buffer = b"") -> Writer: ...
    @overload
    def open(
        self,
        file: _File,
        mode: Literal["rt", "wt", "xt"],
        *,
        context: Buffer = b"",
        encoding: str | None = None,
        errors: str | None = None,
        newline: str | None = None,
    ) -> io.TextIOWrapper: ...
    def message_len(self, sealed_len: int) -> int: ...
    def begin_parts(self, context: Buffer = ...) -> bytes: ...
    def part_sealer(self, context: Buffer, header: Buffer) -> PartSealer: ...
    def _sealer(self, context: Buffer) -> Sealer: ...
    def _opener(self, context: Buffer, header: bytes) -> Opener: ...

@final
class PartSealer:
    def seal_part(self, offset: int, part: Buffer) -> bytes: ...
    def seal_last_part(self, offset: int, part: Buffer) -> bytes: ...

@final
class Keyring:
    def __new__(cls, id: int, key: Buffer, suite: _Suite = "ocb3") -> Self: ...
    def with_key(self, id: int, key: Buffer) -> Keyring: ...
    @staticmethod
    def key_id(data: Buffer) -> int: ...
    def encrypt(self, data: Buffer, context: Buffer = ...) -> bytes: ...
    def decrypt(self, data: Buffer, context: Buffer = ...) -> bytes: ...
    def rotate(self, data: Buffer, context: Buffer = ...) -> bytes | None: ...
    def new_data_key(self, context: Buffer = ...) -> tuple[Chunked, bytes]: ...
    def open_data_key(self, wrapped: Buffer, context: Buffer = ...) -> Chunked: ...
    def rotate_data_key(self, wrapped: Buffer, context: Buffer = ...) -> bytes | None: ...

@final
class Sealer:
    @property
    def header(self) -> bytes: ...
    def seal(self, data: Buffer, start: int, end: int) -> bytes: ...

@final
class Opener:
    @property
    def sealed_chunk_len(self) -> int: ...
    def open(self, first: int, sealed: bytes) -> bytes: ...

@disjoint_base
class Aead:
    def encrypt(self, nonce: Buffer, data: Buffer, associated_data: Buffer | None = None) -> bytes: ...
    def decrypt(self, nonce: Buffer, data: Buffer, associated_data: Buffer | None = None) -> bytes: ...

@type_check_only
class _Alias(Aead):
    KEY_LEN: ClassVar[int]
    NONCE_LEN: ClassVar[int]
    TAG_LEN: ClassVar[int]
    def __new__(cls, key: Buffer) -> Self: ...
    @staticmethod
    def generate_key() -> bytes: ...

@final
class Aes128Dae(_Alias): ...

@final
class Aes128Daead(_Alias): ...

@final
class Aes128Gocb1(_Alias): ...

@final
class Aes128Gocb2(_Alias): ...

@final
class Aes128Ocb3(_Alias): ...

@final
class Aes128Paead1(_Alias): ...

@final
class Aes128Paead2(_Alias): ...

@final
class Aes192Dae(_Alias): ...

@final
class Aes192Daead(_Alias): ...

@final
class Aes192Gocb1(_Alias): ...

@final
class Aes192Gocb2(_Alias): ...

@final
class Aes192Ocb3(_Alias): ...

@final
class Aes192Paead1(_Alias): ...

@final
class Aes192Paead2(_Alias): ...

@final
class Aes256Dae(_Alias): ...

@final
class Aes256Daead(_Alias): ...

@final
class Aes256Gocb1(_Alias): ...

@final
class Aes256Gocb2(_Alias): ...

@final
class Aes256Ocb3(_Alias): ...

@final
class Aes256Paead1(_Alias): ...

@final
class Aes256Paead2(_Alias): ...

@final
class Lae1(_Alias): ...

@final
class Lae2(_Alias): ...

@final
class Lae3(_Alias): ...

@final
class Mro4(_Alias): ...

@final
class Mro6(_Alias): ...

@final
class Mrs4(_Alias): ...

@final
class Mrs6(_Alias): ...

@final
class Mrso4(_Alias): ...

@final
class Mrso6(_Alias): ...

@final
class Opp4(_Alias): ...

@final
class Opp6(_Alias): ...

@final
class PomdSha256(_Alias): ...

@final
class PomdSha512(_Alias): ...
