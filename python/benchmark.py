"""This package beside pyca/cryptography, interleaved in one run: `scripts/python benchmark`."""

import io
import random
import resource
import tempfile
import timeit
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import fsspec
import pyarrow
import tink
from cryptography.cobblestone import Cobblestone256Decryptor, Cobblestone256Encryptor
from cryptography.hazmat.primitives.ciphers.aead import AESOCB3
from local_s3 import minio
from tink import aead, daead

from masked_aead import Chunked, Keys
from masked_aead.aead import Aes256Ocb3

KEY, NONCE = bytes(32), bytes(12)
MIB = 1 << 20
PIECE = b"Z" * MIB
PIECES = 954  # 1 GB

Job = Callable[[], object]


class Sink(io.RawIOBase):
    def write(self, data: Any) -> int:
        return len(data)


def race(jobs: list[Job], calls: int, rounds: int) -> list[float]:
    """Each job's seconds a call: the tenth percentile of interleaved samples."""
    samples = [[timeit.timeit(job, number=calls) / calls for job in jobs] for _ in range(rounds)]
    return [sorted(column)[rounds // 10] for column in zip(*samples, strict=True)]


def write_ours(inner: Any, pieces: int) -> None:
    with Chunked(KEY).open(inner, "wb") as file:
        for _ in range(pieces):
            file.write(PIECE)


def write_theirs(inner: Any, pieces: int) -> None:
    encryptor = Cobblestone256Encryptor(KEY, b"")
    for _ in range(pieces):
        inner.write(encryptor.update(PIECE))
    inner.write(encryptor.finalize())


def read_ours(inner: io.BytesIO) -> None:
    inner.seek(0)
    with Chunked(KEY).open(inner) as file:
        while file.read(MIB):
            pass


def read_theirs(inner: io.BytesIO) -> None:
    inner.seek(0)
    decryptor = Cobblestone256Decryptor(KEY, b"")
    while sealed := inner.read(MIB):
        decryptor.update(sealed)
    decryptor.finalize()


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000


def row(work: str, times: list[float], length: int = 0) -> None:
    figures = [f"{length / seconds / 1e9:.2f} GB/s" if length else f"{seconds * 1e9:.0f} ns" for seconds in times]
    print(f"| {work} | {' | '.join(figures)} | {times[1] / times[0]:.2f} |")


def read_lines(file: Any) -> None:
    with file:
        for _ in file:
            pass


def lines(folder: Path) -> None:
    text, keys = (b"x" * 39 + b"\n") * 500_000, Keys.generate()
    (folder / "plain").write_bytes(text)
    with keys.open(folder / "sealed", "wb") as file:
        file.write(text)
    jobs: list[Job] = [
        lambda: read_lines(keys.open(folder / "sealed")),
        lambda: read_lines((folder / "plain").open("rb")),
    ]
    row("binary lines, beside the built-in `open`", race(jobs, 1, 30), len(text))

    with minio(folder) as s3:
        fs = fsspec.filesystem("masked", keys=lambda: keys, target_protocol="s3", target_options=s3)
        fs.pipe_file("bucket/sealed", text)
        fs.fs.pipe_file("bucket/plain", text)
        # In binary mode, s3fs copies a whole block for each line.
        jobs = [
            lambda: read_lines(fs.open("bucket/sealed", "rt")),
            lambda: read_lines(fs.fs.open("bucket/plain", "rt")),
        ]
        row("20 MB from MinIO by lines of text, beside plain s3fs", race(jobs, 1, 20), len(text))


def columns() -> None:
    """Values of 8 to 40 bytes. Tink has no call for many, so it gets a loop over fewer of them."""
    count, few, rng = 1_000_000, 20_000, random.Random(1)
    values = [bytes(rng.randint(8, 40)) for _ in range(count)]
    pairs = [(value, row.to_bytes(8)) for row, value in enumerate(values[:few])]
    array, rows, keys = pyarrow.array(values), pyarrow.array(range(count)), Keys.generate()
    column, fixed = keys.column(b""), keys.deterministic_column(b"")
    cells, fixed_cells = column.encrypt_all(array, rows), fixed.encrypt_all(array)

    aead.register()
    daead.register()
    gcm = tink.new_keyset_handle(aead.aead_key_templates.AES256_GCM).primitive(aead.Aead)
    siv = tink.new_keyset_handle(daead.deterministic_aead_key_templates.AES256_SIV).primitive(daead.DeterministicAead)
    gcm_cells = [(gcm.encrypt(value, row), row) for value, row in pairs]
    siv_cells = [siv.encrypt_deterministically(value, b"") for value, _ in pairs]
    races: dict[str, list[Job]] = {
        "seal a column's value, beside Tink's AES-GCM": [
            lambda: column.encrypt_all(array, rows),
            lambda: [gcm.encrypt(value, row) for value, row in pairs],
        ],
        "open one, likewise": [
            lambda: column.decrypt_all(cells, rows),
            lambda: [gcm.decrypt(cell, row) for cell, row in gcm_cells],
        ],
        "seal one deterministically, beside its AES-SIV": [
            lambda: fixed.encrypt_all(array),
            lambda: [siv.encrypt_deterministically(value, b"") for value, _ in pairs],
        ],
        "open that, likewise": [
            lambda: fixed.decrypt_all(fixed_cells),
            lambda: [siv.decrypt_deterministically(cell, b"") for cell in siv_cells],
        ],
    }
    for work, jobs in races.items():
        ours, theirs = race(jobs, 1, 20)
        row(work, [ours / count, theirs / few])


def main() -> None:
    before = peak_megabytes()
    write_ours(Sink(), PIECES)
    print(f"Writing 1 GB adds {peak_megabytes() - before:.1f} MB to the peak.\n")
    print("| work | ours | theirs | ratio |\n|---|--:|--:|--:|")

    ours, theirs, short = Aes256Ocb3(KEY), AESOCB3(KEY), bytes(64)
    row(
        "seal 64 B, beside its `AESOCB3`",
        race([lambda: ours.encrypt(NONCE, short, None), lambda: theirs.encrypt(NONCE, short, None)], 999, 200),
    )
    row(
        "seal 1 MiB, likewise",
        race([lambda: ours.encrypt(NONCE, PIECE), lambda: theirs.encrypt(NONCE, PIECE, None)], 5, 200),
        MIB,
    )
    row(
        "write 1 GB, beside its Cobblestone",
        race([lambda: write_ours(Sink(), PIECES), lambda: write_theirs(Sink(), PIECES)], 1, 5),
        PIECES * MIB,
    )

    our_file, their_file = io.BytesIO(), io.BytesIO()
    write_ours(our_file, PIECES)
    write_theirs(their_file, PIECES)
    row("read 1 GB, likewise", race([lambda: read_ours(our_file), lambda: read_theirs(their_file)], 1, 5), PIECES * MIB)

    with tempfile.TemporaryDirectory() as folder:
        lines(Path(folder))
    columns()

    def seal_many(_: int) -> None:
        for _ in range(100):
            ours.encrypt(NONCE, PIECE)

    with ThreadPoolExecutor(2) as pool:
        two, one = race(
            [lambda: list(pool.map(seal_many, range(2))), lambda: list(pool.map(seal_many, range(1)))], 1, 30
        )
    print(f"\nAt 1 MiB, two threads seal {2 * one / two:.2f} times as much as one.")


if __name__ == "__main__":
    main()
