import io
import random
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import KEY, ROOT, SUITES, Pipe, pattern

from masked_aead import CHUNK_LEN, HEADER_LEN, Altered, Chunked, InvalidTag, Truncated, WrongKeyOrContext

EDGES = [0, 1, CHUNK_LEN - 1, CHUNK_LEN, CHUNK_LEN + 1, 3 * CHUNK_LEN, 40 * CHUNK_LEN + 100]


def some_len(rng):
    return rng.choice([*EDGES[:5], rng.randrange(100), rng.randrange(20 * CHUNK_LEN)])


@pytest.mark.parametrize("suite", SUITES)
def test_both_ways_against_the_rust_crate(suite, key_file, tmp_path):
    """A file of `vault` is ten bytes, and a message with those as its context."""

    def vault(*arguments, given):
        command = ["cargo", "run", "--quiet", "--locked", "--bin", "vault", "--", *arguments, "--key", key_file]
        return subprocess.run(command, cwd=ROOT, input=given, stdout=subprocess.PIPE, check=True).stdout

    cipher, message = Chunked.from_key_file(key_file, suite), pattern(EDGES[-1])
    theirs = io.BytesIO(vault("seal", "--scheme", suite, given=message))
    prefix = theirs.read(10)
    with cipher.open(theirs, context=prefix) as file:
        assert (file.seek(-100, io.SEEK_END), file.seek(0), file.read()) == (len(message) - 100, 0, message)

    ours = io.BytesIO()
    ours.write(prefix)
    with cipher.open(ours, "wb", context=prefix) as file:
        file.write(message)
    assert vault("open", given=ours.getvalue()) == message


@pytest.mark.parametrize("seed", range(40))
def test_any_writes_through_a_pipe(seed):
    rng = random.Random(seed)
    cipher, pipe = Chunked(KEY, rng.choice(SUITES)), Pipe()
    pieces = [rng.randbytes(some_len(rng)) for _ in range(rng.randrange(6))]
    with cipher.open(pipe, "wb") as file:
        for piece in pieces:
            assert file.write(rng.choice([bytes, bytearray, memoryview])(piece)) == len(piece)
            file.flush()
        assert file.tell() == sum(map(len, pieces))
    assert cipher.decrypt(pipe.stored.getvalue()) == b"".join(pieces)
    with cipher.open(Pipe(pipe.stored.getvalue())) as file:
        assert [file.read(len(piece)) for piece in pieces] == pieces
        assert file.read() == file.read(1) == b""


@pytest.mark.parametrize("length", EDGES)
def test_reads_and_seeks_are_those_of_bytes_io(cipher, length):
    for seed in range(30):
        rng, model = random.Random(seed), io.BytesIO(pattern(length))
        file = cipher.open(io.BytesIO(cipher.encrypt(model.getvalue())))
        for _ in range(20):
            count = some_len(rng)
            back = -min(count, length)
            name, *arguments = rng.choice(
                [
                    ("read", count),
                    ("read",),
                    ("readline",),
                    ("tell",),
                    ("seek", count),
                    ("seek", count, 1),
                    ("seek", back, 2),
                ]
            )
            assert getattr(file, name)(*arguments) == getattr(model, name)(*arguments), (seed, name, arguments)
            ours, theirs = bytearray(count % 999), bytearray(count % 999)
            assert (file.readinto(ours), ours) == (model.readinto(theirs), theirs)
        assert (file.seek(1 << 62), file.read()) == (1 << 62, b"")


def test_damage_never_passes_for_the_end(cipher):
    sealed = cipher.encrypt(pattern(2 * CHUNK_LEN))
    for cut in [HEADER_LEN, HEADER_LEN + 5, HEADER_LEN + 16, HEADER_LEN + CHUNK_LEN + 16, len(sealed) - 16, -1]:
        for read in [lambda it: it.read(), lambda it: it.seek(0, 2), lambda it: (it.seek(1 << 30), it.read()), list]:
            file = cipher.open(io.BytesIO(sealed[:cut]))
            for _ in range(2):
                with pytest.raises(InvalidTag):
                    read(file)
        file = cipher.open(Pipe(sealed[:cut]))
        for error in [InvalidTag, (InvalidTag, OSError)]:
            with pytest.raises(error):
                file.read()


def test_other_chunks_can_still_be_read(cipher):
    sealed = bytearray(cipher.encrypt(pattern(2 * CHUNK_LEN)))
    sealed[HEADER_LEN] ^= 1
    file, room = cipher.open(io.BytesIO(sealed)), bytearray(10)
    with pytest.raises(Altered):
        file.readinto(room)
    assert (room, file.tell()) == (bytes(10), 0)
    assert (file.seek(CHUNK_LEN), file.read()) == (CHUNK_LEN, pattern(CHUNK_LEN, CHUNK_LEN))


@pytest.mark.parametrize("wrap", [lambda file: file, io.BufferedWriter, io.TextIOWrapper])
def test_a_block_that_raises_leaves_a_truncated_file(cipher, tmp_path, wrap):
    with pytest.raises(KeyError), wrap(cipher.open(tmp_path / "out", "wb")) as file:
        file.write("text" if wrap is io.TextIOWrapper else pattern(CHUNK_LEN + 1))
        raise KeyError
    with pytest.raises(Truncated):
        cipher.decrypt((tmp_path / "out").read_bytes())


@pytest.mark.parametrize(("mode", "data"), [("wb", b"bytes"), ("wt", "text")])
def test_so_does_a_writer_that_is_collected(cipher, tmp_path, mode, data):
    with pytest.warns(ResourceWarning):
        cipher.open(tmp_path / "out", mode).write(data)
    with pytest.raises(Truncated):
        cipher.decrypt((tmp_path / "out").read_bytes())


def test_a_file_that_is_written_while_handling_an_error_is_whole(cipher, tmp_path):
    try:
        raise KeyError
    except KeyError:
        with cipher.open(tmp_path / "out", "wt", encoding="utf-8") as file:
            file.write("é\n")
    with cipher.open(tmp_path / "out", "rt", encoding="utf-8") as file:
        assert list(file) == ["é\n"]


def test_an_inner_failure_passes_through_and_is_never_forgotten(cipher):
    class Flaky(io.BytesIO):
        error = None

        def fail_once(self):
            error, self.error = self.error, None
            if error:
                raise error

        def write(self, data):
            self.fail_once()
            return super().write(data)

        def read(self, count):
            data = super().read(count)
            self.fail_once()
            return data

    inner = Flaky()
    file = cipher.open(inner, "wb")
    inner.error = ZeroDivisionError()
    with pytest.raises(ZeroDivisionError):
        file.write(bytes(CHUNK_LEN))
    for call in [lambda: file.write(b"x"), file.flush, file.close]:
        with pytest.raises(OSError, match="earlier write"):
            call()
    assert file.closed and len(inner.getvalue()) == HEADER_LEN

    inner = Flaky(cipher.encrypt(b"intact"))
    file = cipher.open(inner)
    inner.error = ZeroDivisionError()
    with pytest.raises(ZeroDivisionError):
        file.read()
    assert file.read() == b"intact"


def test_bad_arguments_leave_the_file_alone(cipher, tmp_path):
    path = tmp_path / "out"
    path.write_bytes(cipher.encrypt(b"precious"))
    for error, mode, options in [
        (ValueError, "ab", {}),
        (ValueError, "r+b", {}),
        (ValueError, "wb", {"encoding": "utf-8"}),
        (LookupError, "wt", {"encoding": "no such"}),
        (TypeError, "wb", {"context": "text"}),
        (FileExistsError, "xb", {}),
        (WrongKeyOrContext, "rb", {"context": b"another"}),
    ]:
        with pytest.raises(error):
            cipher.open(path, mode, **options)
    with pytest.raises(TypeError):
        cipher.open(3)
    with cipher.open(file=str(path)) as file:
        assert file.read() == b"precious"
    with pytest.raises(ValueError, match="closed"):
        file.read()


@pytest.mark.parametrize("mode", ["wb", "wt"])
def test_a_block_that_raises_the_handled_exception_again(cipher, tmp_path, mode):
    with pytest.raises(KeyError):
        try:
            raise KeyError
        except KeyError:
            with cipher.open(tmp_path / "out", mode):
                raise
    with pytest.raises(Truncated):
        cipher.decrypt((tmp_path / "out").read_bytes())


def test_a_close_that_abandons_says_so(cipher):
    file = cipher.open(io.BytesIO(), "wb")
    try:
        raise KeyError
    except KeyError:
        with pytest.warns(UserWarning, match="truncated"):
            file.close()


def test_a_read_takes_its_position_before_it_waits(cipher):
    """DuckDB's threads share a file, and each seeks and then reads."""
    waiting, go_on = threading.Event(), threading.Event()

    class Slow(io.BytesIO):
        def read(self, count):
            if self.tell() > 2 * CHUNK_LEN:
                waiting.set()
                assert go_on.wait(5)
            return super().read(count)

    file = cipher.open(Slow(cipher.encrypt(pattern(9 * CHUNK_LEN))))
    with ThreadPoolExecutor() as pool:
        file.seek(5 * CHUNK_LEN)
        first = pool.submit(file.read, 10)
        assert waiting.wait(5)
        assert file.tell() == 5 * CHUNK_LEN + 10
        file.seek(7)
        go_on.set()
        assert (first.result(), file.read(10)) == (pattern(10, 5 * CHUNK_LEN), pattern(10, 7))
