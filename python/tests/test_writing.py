"""A file is whole or it is not there, and a loss is never silent."""

import io
import json
import os
import signal
import stat

import fsspec
import pytest
from conftest import pattern, python

from masked_aead import CHUNK_LEN, Truncated


@pytest.fixture
def old(keys, tmp_path):
    with keys.open(tmp_path / "file", "wb") as file:
        file.write(b"precious")
    return tmp_path / "file"


def assert_kept(keys, old):
    assert (keys.open(old).read(), os.listdir(old.parent)) == (b"precious", ["file"])


@pytest.mark.parametrize("wrap", [lambda file: file, io.BufferedWriter, io.TextIOWrapper])
def test_a_block_that_raises(keys, old, wrap):
    given = io.BytesIO()
    for target in [old, given]:
        with pytest.raises(KeyError), wrap(keys.open(target, "wb")) as file:
            file.write("text" if wrap is io.TextIOWrapper else pattern(CHUNK_LEN + 1))
            raise KeyError
    assert_kept(keys, old)
    with pytest.raises(Truncated):
        keys.open(io.BytesIO(given.getvalue())).read()


@pytest.mark.parametrize("mode", ["wb", "wt"])
def test_a_block_that_raises_the_handled_exception_again(keys, old, mode):
    with pytest.raises(KeyError):
        try:
            raise KeyError
        except KeyError:
            with keys.open(old, mode):
                raise
    assert_kept(keys, old)


def test_a_kill(keys, old):
    script = "file = keys.open(sys.argv[1], 'wb'); file.write(bytes(99_999)); os.kill(os.getpid(), 9)"
    assert python(script, old).returncode == -signal.SIGKILL
    assert keys.open(old).read() == b"precious" and len(os.listdir(old.parent)) == 2
    assert fsspec.filesystem("masked", keys=lambda: keys).ls(old.parent) == [str(old)]


@pytest.mark.parametrize(
    ("is_said", "script"),
    [
        (True, "import json; json.dump([1], keys.open(path, 'wt'))"),
        (True, "import gzip\nwith gzip.open(keys.open(path, 'wb'), 'wt') as file: file.write('x')"),
        (True, "with keys.open(path, 'wt'): sys.exit(0)"),
        (True, "def lines():\n with keys.open(path, 'wb'): yield\nit = lines(); next(it); it.close()"),
        (True, "file = keys.open(path, 'wb')"),
        (False, "try:\n with keys.open(path, 'wt'): 1 / 0\nexcept Exception: pass"),
        (False, "try:\n with keys.open(path, 'wb'): raise KeyboardInterrupt\nexcept KeyboardInterrupt: pass"),
    ],
)
def test_an_unfinished_file_is_named_on_standard_error(keys, old, is_said, script):
    outcome = python("path = sys.argv[1]\n" + script, old)
    assert (outcome.returncode, f"{old} is unfinished" in outcome.stderr) == (0, is_said), outcome.stderr
    assert_kept(keys, old)


@pytest.mark.parametrize("moment", range(1, 6))
def test_an_interruption_leaves_no_hole(keys, moment):
    class Interrupted(io.BytesIO):
        calls = 0

        def write(self, data):
            self.calls += 1
            if self.calls == 1 + moment:
                raise KeyboardInterrupt
            return super().write(data)

    inner = Interrupted()
    file = keys.open(inner, "wt")
    with pytest.raises(KeyboardInterrupt):
        while True:
            file.write("a line\n")
    for call in [lambda: file.write("the last line\n"), file.close]:
        with pytest.raises(OSError, match="earlier write"):
            call()
    with pytest.raises(Truncated):
        keys.open(io.BytesIO(inner.getvalue())).read()


def test_real_signals_leave_no_hole():
    script = """
        import io, signal
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        for _ in range(200):
            inner, count = io.BytesIO(), 0
            file = keys.open(inner, "wt")
            try:
                signal.setitimer(signal.ITIMER_REAL, 0.002)
                while True:
                    file.write("a line\\n")
                    count += 1
            except KeyboardInterrupt:
                pass
            file.close()
            assert len(keys.open(io.BytesIO(inner.getvalue())).readlines()) - count in (0, 1)
    """
    outcome = python(script)
    assert outcome.returncode == 0, outcome.stderr


@pytest.mark.parametrize("mode", ["wb", "wt"])
def test_a_child_process_can_do_no_harm(place, mode):
    script = """
        import fsspec, json
        url, options, mode = sys.argv[1], json.loads(sys.argv[2]), sys.argv[3]
        fs, path = fsspec.url_to_fs(url, **options)
        data = b"line" if mode == "wb" else "line"
        with fs.open(path, mode) as file:
            file.write(data * 9999)
            if os.fork() == 0:
                for call in [lambda: file.write(data), file.flush, file.close]:
                    try: call()
                    except OSError as error: print("only the process" in str(error))
                sys.exit(0)
            assert os.wait()[1] == 0 and not fs.exists(path)
            file.write(data)
        print(fs.cat_file(path) == b"line" * 10_000)
    """
    outcome = python(script, f"{place[0]}/file", json.dumps(place[1]), mode)
    assert outcome.stdout.split() == ["True"] * 4 and "unfinished" not in outcome.stderr, outcome.stderr


def test_a_replacement_keeps_the_mode_and_follows_a_link(keys, old):
    old.chmod(0o640)
    (old.parent / "link").symlink_to("file")
    with keys.open(old.parent / "link", "wb") as file:
        file.write(b"new")
    assert (old.parent / "link").is_symlink()
    assert (keys.open(old).read(), stat.S_IMODE(old.stat().st_mode)) == (b"new", 0o640)


def test_x_never_replaces_a_file_that_came_meanwhile(keys, tmp_path):
    with pytest.raises(FileExistsError), keys.open(tmp_path / "file", "xb"):
        (tmp_path / "file").write_bytes(b"theirs")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"theirs"]


def test_a_pipe_and_an_open_stream_are_written_in_place(keys, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe, open(tmp_path / "f", "w+b") as f:
        for path, inner in [(tmp_path / "pipe", pipe), (f"/dev/fd/{f.fileno()}", f)]:
            with keys.open(path, "wb") as file:
                file.write(b"through")
            assert keys.open(inner).read() == b"through"


def test_errors_name_the_real_path(keys, tmp_path):
    with pytest.raises(FileNotFoundError, match="missing/file'"):
        keys.open(tmp_path / "missing/file", "wb")
    with pytest.raises(IsADirectoryError):
        keys.open(tmp_path, "wb")


def test_an_upload_that_is_under_way_at_exit_is_named(bucket):
    script = """
        import fsspec, json
        fs, path = fsspec.url_to_fs(sys.argv[1], **json.loads(sys.argv[2]))
        file = fs.open(path, "wb", block_size=5 << 20)
        file.write(bytes(6 << 20))
    """
    assert "/file is unfinished" in python(script, f"{bucket[0]}/file", json.dumps(bucket[1])).stderr
    fs, path = fsspec.url_to_fs(f"{bucket[0]}/file", **bucket[1])
    assert not fs.exists(path)
