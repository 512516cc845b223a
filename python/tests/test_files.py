import io
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import KEY, SUITES, Pipe, pattern, python

from masked_aead import CHUNK_LEN, HEADER_LEN, Altered, Chunked, InvalidTag, WrongKeyOrContext

EDGES = [0, 1, CHUNK_LEN - 1, CHUNK_LEN, CHUNK_LEN + 1, 3 * CHUNK_LEN, 40 * CHUNK_LEN + 100]


def some_len(rng):
    return rng.choice([*EDGES[:5], rng.randrange(100), rng.randrange(20 * CHUNK_LEN)])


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
                    ("readline", count % 300),
                    ("readlines", count % 999 + 1),
                    ("tell",),
                    ("seek", count),
                    ("seek", count, 1),
                    ("seek", back, 2),
                ]
            )
            assert getattr(file, name)(*arguments) == getattr(model, name)(*arguments), (seed, name, arguments)
            ours, theirs = bytearray(count // 3), bytearray(count // 3)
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


@pytest.mark.parametrize("read", ["read", "readinto", "read1", "readline"])
def test_reading_exactly_the_claimed_length_verifies_the_end(cipher, read):
    sealed = cipher.encrypt(bytes(100_000))[: HEADER_LEN + CHUNK_LEN + 32]
    with pytest.raises(Altered, match="<file object>: chunk 1"):
        getattr(cipher.open(io.BytesIO(sealed)), read)(bytearray(CHUNK_LEN) if read == "readinto" else CHUNK_LEN)


def test_a_long_line_is_cut_at_its_limit(cipher):
    file = cipher.open(io.BytesIO(cipher.encrypt(bytes(40_000))))
    assert [len(file.readline(size)) for size in [1025, 20_000, 0, -1]] == [1025, 20_000, 0, 18_975]


def test_a_whole_file_is_read_with_no_seek(cipher):
    class Watched(io.BytesIO):
        def seek(self, *arguments):
            raise AssertionError

    assert cipher.open(Watched(cipher.encrypt(pattern(40 << 20)))).read() == pattern(40 << 20)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-32", "utf-16-le", "utf-8-sig"])
def test_text_has_the_bytes_that_open_gives(keys, tmp_path, encoding):
    with keys.open(tmp_path / "out", "wt", encoding=encoding) as file:
        file.writelines(["é\n", "two\n"])
    assert keys.open(tmp_path / "out").read() == "é\ntwo\n".encode(encoding)
    assert list(keys.open(tmp_path / "out", "rt", encoding=encoding)) == ["é\n", "two\n"]


@pytest.mark.parametrize("mode", ["rb", "wb"])
def test_manners_are_those_of_io(cipher, mode):
    file = cipher.open(io.BytesIO(cipher.encrypt(b"x") if mode == "rb" else b""), mode)
    assert isinstance(file, io.BufferedIOBase) and (file.readable(), file.writable()) == (mode == "rb", mode == "wb")
    for call in [file.fileno, file.truncate, file.read if mode == "wb" else lambda: file.write(b"")]:
        with pytest.raises(io.UnsupportedOperation):
            call()
    file.close()
    file.close()
    for call in [file.tell, file.readable, file.writable, file.seekable, file.flush, file.__enter__]:
        with pytest.raises(ValueError, match="closed"):
            call()


def test_a_call_from_within_a_call_is_refused(cipher):
    class Meddling(io.BytesIO):
        def flush(self):
            if not file.closed:
                file.write(b"x")

    file = cipher.open(Meddling(), "wb")
    with pytest.raises(RuntimeError, match="reentrant"):
        file.flush()


def test_a_long_stream_takes_little_memory(tmp_path):
    script = """
        import resource
        def peak(): return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        before = peak()
        with keys.open(sys.argv[1], "wb") as file:
            for _ in range(300): file.write(bytes(1 << 20))
        with keys.open(sys.argv[1]) as file:
            print(sum(map(len, iter(lambda: file.read(1 << 20), b""))) >> 20, (peak() - before) >> 10)
    """
    megabytes, added = map(int, python(script, tmp_path / "out").stdout.split())
    assert megabytes == 300 and added < 50
