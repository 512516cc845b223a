"""This package beside pyca/cryptography, interleaved in one run: `scripts/python benchmark`."""

import io
import resource
import timeit
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from cryptography.cobblestone import Cobblestone256Decryptor, Cobblestone256Encryptor
from cryptography.hazmat.primitives.ciphers.aead import AESOCB3

from masked_aead import Chunked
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


def main() -> None:
    before = peak_megabytes()
    write_ours(Sink(), PIECES)
    print(f"Writing 1 GB adds {peak_megabytes() - before:.1f} MB to the peak.\n")
    print("| work | ours | theirs | ratio |\n|---|--:|--:|--:|")

    def row(work: str, times: list[float], length: int = 0) -> None:
        figures = [f"{length / seconds / 1e9:.1f} GB/s" if length else f"{seconds * 1e9:.0f} ns" for seconds in times]
        print(f"| {work} | {' | '.join(figures)} | {times[1] / times[0]:.2f} |")

    ours, theirs, short = Aes256Ocb3(KEY), AESOCB3(KEY), bytes(64)
    row(
        "seal 64 B",
        race([lambda: ours.encrypt(NONCE, short, None), lambda: theirs.encrypt(NONCE, short, None)], 999, 200),
    )
    row(
        "seal 1 MiB",
        race([lambda: ours.encrypt(NONCE, PIECE), lambda: theirs.encrypt(NONCE, PIECE, None)], 5, 200),
        MIB,
    )
    row(
        "write 1 GB",
        race([lambda: write_ours(Sink(), PIECES), lambda: write_theirs(Sink(), PIECES)], 1, 5),
        PIECES * MIB,
    )

    our_file, their_file = io.BytesIO(), io.BytesIO()
    write_ours(our_file, PIECES)
    write_theirs(their_file, PIECES)
    row("read 1 GB", race([lambda: read_ours(our_file), lambda: read_theirs(their_file)], 1, 5), PIECES * MIB)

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
