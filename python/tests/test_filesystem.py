import functools
import http.server
import inspect
import os
import pickle
import re
import threading

import fsspec
import pandas
import pytest
import s3fs
from conftest import KEY, pattern

from masked_aead import CHUNK_LEN, HEADER_LEN, Chunked, InvalidTag, filesystem


def test_files_are_messages_with_the_plaintexts_sizes(place, cipher):
    fs, folder = fsspec.url_to_fs(place[0], **place[1])
    lengths = [0, 5, CHUNK_LEN, 100_000]
    for length in lengths:
        fs.pipe_file(f"{folder}/{length}", pattern(length))
        assert cipher.decrypt(fs.fs.cat_file(f"{folder}/{length}")) == pattern(length)
        assert fs.size(f"{folder}/{length}") == length
    assert sorted(entry["size"] for entry in fs.ls(folder, detail=True)) == lengths
    assert fs.glob(f"{folder}/1*") == [f"{folder}/100000", f"{folder}/16384"]

    fs.mv(f"{folder}/100000", f"{folder}/moved")
    copy = pickle.loads(pickle.dumps(fs))
    assert copy.cat_file(f"{folder}/moved", 40_000, -10) == pattern(100_000)[40_000:-10]
    assert not fs.exists(f"{folder}/100000")
    assert all(form not in pickle.dumps(fs) + repr(fs).encode() for form in [KEY, KEY.hex().encode()])
    with pytest.raises(ValueError, match="appended"):
        fs.open(f"{folder}/5", "ab")


def test_listings_compute_sizes_and_info_verifies_them(place, cipher):
    fs, folder = fsspec.url_to_fs(place[0], **place[1])
    sealed = cipher.encrypt(pattern(100_000))
    stored = {"_SUCCESS": b"", "cut": sealed[: HEADER_LEN + 16], "mro6": Chunked(KEY, "mro6").encrypt(bytes(5))}
    fs.fs.pipe({f"{folder}/{name}": contents for name, contents in (stored | {"odd": bytes(60)}).items()})
    fs.fs.pipe_file(f"{folder}/.masked-0123.tmp", sealed)

    assert [it["size"] for it in fs.find(folder, detail=True).values()] == [None, 0, 21, None]
    assert (fs.du(folder), fs.size(f"{folder}/mro6")) == (81, 5)
    listings = [fs.ls(folder), fs.glob(f"{folder}/*"), next(fs.walk(folder))[2], fs.expand_path(f"{folder}/*")]
    assert list(map(len, listings)) == [4] * 4
    for name in ["_SUCCESS", "cut", "odd"]:
        assert fs.exists(f"{folder}/{name}") and fs.isfile(f"{folder}/{name}")
        with pytest.raises(InvalidTag, match=name):
            fs.info(f"{folder}/{name}")


@pytest.mark.parametrize("how", ["wb", "wt", "to_csv", "to_csv of a file", "put_file"])
def test_a_write_that_fails_leaves_the_old_file(place, how, tmp_path):
    class Unprintable:
        def __str__(self):
            raise KeyError

    class Stopping(fsspec.Callback):
        def relative_update(self, count):
            raise KeyError

    url, options = f"{place[0]}/file", place[1]
    fs, path = fsspec.url_to_fs(url, **options)
    fs.pipe_file(path, b"precious")
    frame = pandas.DataFrame({"text": ["fine"] * 9999 + [Unprintable()]})
    with pytest.raises(KeyError):
        if how == "to_csv":
            frame.to_csv(url, storage_options=options)
        if how == "put_file":
            (tmp_path / "source").write_bytes(bytes(7 << 20))
            fs.put_file(tmp_path / "source", path, callback=Stopping(), block_size=5 << 20)
        with fsspec.open(url, "wt" if how == "wt" else "wb", **options) as file:
            if how == "to_csv of a file":
                frame.to_csv(file)
            file.write("text" if how == "wt" else b"bytes")
            raise KeyError
    assert (fs.cat_file(path), fs.fs.find(fs._parent(path))) == (b"precious", [path])


def test_every_method_of_fsspecs_is_in_one_list():
    source = inspect.getsource(fsspec.core)
    hooks = set(re.findall(r'hasattr\(fs, "(\w+)"\)|\bfs\.(\w+_many)\(', source))
    theirs = {name for name, it in vars(fsspec.AbstractFileSystem).items() if hasattr(it, "__get__")}
    theirs |= {"".join(groups) for groups in hooks} - {"fs"}
    inherited = [name for names in filesystem.INHERITED.values() for name in names]
    defined = set(vars(filesystem.MaskedFileSystem))
    assert {name for name in theirs if not name.startswith("_")} - defined == set(inherited)
    assert defined >= {"open_many", "commit_many", *filesystem.PASSED_ON} and "open_many" in theirs


@pytest.mark.parametrize("chain", ["{cache}::masked://", "masked://::{cache}"])
@pytest.mark.parametrize("cache", ["blockcache", "filecache", "simplecache"])
def test_a_cache_on_either_side(place, cipher, cache, chain, tmp_path):
    url = place[0].replace("masked://", chain.format(cache=cache)) + "/file"
    options = place[1] | {cache: {"cache_storage": str(tmp_path / "cache")}}
    with fsspec.open(url, "wb", **options) as file:
        file.write(pattern(100_000))
    store, path = fsspec.url_to_fs(place[0] + "/file", **place[1])
    assert cipher.decrypt(store.fs.cat_file(path)) == pattern(100_000)
    for _ in range(2):
        with fsspec.open(url, **options) as file:
            assert (file.seek(70_000), file.read()) == (70_000, pattern(30_000, 70_000))


def test_a_cut_file_leaves_no_plaintext_to_pass_for_the_whole(place, cipher, tmp_path):
    fs, folder = fsspec.url_to_fs(place[0], **place[1])
    sealed = bytearray(cipher.encrypt(pattern(3 << 20)))
    sealed[2 << 20] ^= 1
    fs.fs.pipe_file(f"{folder}/file", bytes(sealed))
    with pytest.raises(InvalidTag):
        fs.get_file(f"{folder}/file", tmp_path / "out/file")
    assert not list((tmp_path / "out").iterdir())


def test_another_client_is_noticed_despite_a_listing(bucket, cipher):
    fs, folder = fsspec.url_to_fs(bucket[0], **bucket[1])
    other = s3fs.S3FileSystem(**bucket[1]["s3"], skip_instance_cache=True)
    fs.pipe_file(f"{folder}/a", b"old")
    for count, read in enumerate([fs.cat_file, lambda it: fs.cat_file(it, 0, 9999), lambda it: fs.open(it).read()]):
        fs.ls(folder)
        new = os.urandom(100 + count)
        other.pipe_file(f"{folder}/a", cipher.encrypt(new))
        assert read(f"{folder}/a") == new
    fs.ls(folder)
    other.pipe_file(f"{folder}/b", b"theirs")
    with pytest.raises(FileExistsError):
        fs.pipe_file(f"{folder}/b", b"ours", mode="create")
    assert other.cat_file(f"{folder}/b") == b"theirs"


def test_a_server_that_lists_no_sizes_and_ignores_ranges(key_file, cipher, tmp_path):
    (tmp_path / "file").write_bytes(cipher.encrypt(pattern(100_000)))
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        fs, url = fsspec.url_to_fs(f"masked://::http://127.0.0.1:{server.server_port}/", key_file=key_file)
        assert {it["size"] for it in fs.ls(url)} == {None}
        assert fs.size(f"{url}file") == 100_000
        for read in [fs.cat_file, lambda it: fs.open(it).read(), lambda it: fs.open(it, block_size=0).read()]:
            assert read(f"{url}file") == pattern(100_000)
        server.shutdown()


def test_what_travels_holds_no_key(place):
    fs, folder = fsspec.url_to_fs(place[0], **place[1] | {"masked": place[1]["masked"] | {"context": b"\xff"}})
    fs.pipe_file(f"{folder}/file", b"one two")
    file = fs.open(f"{folder}/file")
    file.read(4)
    assert pickle.loads(pickle.dumps(file)).read() == b"two" and KEY not in pickle.dumps(file)
    assert fs.from_json(fs.to_json()).cat_file(fs.unstrip_protocol(f"{folder}/file")) == b"one two"


def test_a_link_has_its_plaintexts_size(key_file, tmp_path):
    fs = fsspec.filesystem("masked", key_file=key_file)
    fs.mkdir(tmp_path / "d")
    fs.pipe_file(tmp_path / "file", b"12345")
    (tmp_path / "d/link").symlink_to(tmp_path / "file")
    assert [it["size"] for it in fs.ls(tmp_path / "d", detail=True)] == [fs.size(tmp_path / "d/link")] == [5]


def test_transactions_leave_nothing_in_the_inner_queue(place):
    fs, folder = fsspec.url_to_fs(place[0], **place[1])
    with fs.transaction:
        fs.pipe_file(f"{folder}/kept", b"kept")
        assert not fs.exists(f"{folder}/kept")
    with pytest.raises(KeyError), fs.transaction:
        fs.pipe_file(f"{folder}/dropped", b"dropped")
        raise KeyError
    assert fs.cat(f"{folder}/*") == {f"{folder}/kept": b"kept"} and len(fs.fs.find(folder)) == 1
    assert not fs.fs.transaction.files


@pytest.mark.parametrize("inner", ["dir", "memory"])
def test_other_inner_file_systems(inner, key_file, tmp_path):
    options = {"path": str(tmp_path), "target_protocol": "file"} if inner == "dir" else {}
    fs = fsspec.filesystem("masked", key_file=key_file, target_protocol=inner, target_options=options)
    fs.pipe_file("data", pattern(100_000))
    with fs.open("data") as first, fs.open("data") as second:
        assert first.read(CHUNK_LEN) + first.read() == second.read() == pattern(100_000)


def test_what_cannot_be_finished_leaves_the_old_file(key_file, tmp_path):
    fs, path = fsspec.filesystem("masked", key_file=key_file), str(tmp_path / "file")
    with fs.transaction:
        fs.pipe_file(path, b"precious")
    with pytest.raises(ValueError, match="compress"):
        fs.open(path, "wb", compression="gzip")
    with pytest.raises(LookupError):
        fs.open(path, "wt", encoding="no such")
    with pytest.raises(OSError, match="not finished"), fs.transaction:
        file = fs.open(path, "wb")
    assert fs.cat_file(path) == b"precious"
    file.__exit__(KeyError, None, None)


@pytest.mark.parametrize("cache", ["simplecache", "filecache"])
def test_many_files_at_once_do_not_go_round_us(cache, key_file, tmp_path, cipher):
    url, options = f"masked://::{cache}::file://{tmp_path}/*.txt", {"masked": {"key_file": key_file}}
    with fsspec.open_files(url, "wb", num=2, **options) as files:
        for file in files:
            file.write(b"a secret")
    assert [cipher.decrypt(path.read_bytes()) for path in tmp_path.glob("*.txt")] == [b"a secret"] * 2
    (tmp_path / "unsealed.txt").write_bytes(pattern(100))
    with pytest.raises(InvalidTag), fsspec.open_files(url, "rb", **options):
        pass


def test_a_move_loses_no_file(key_file, tmp_path):
    fs, folder = fsspec.filesystem("masked", key_file=key_file), tmp_path / "d"
    (folder / "deep").mkdir(parents=True)
    names = ["r[1].csv", "r1.csv", "deep/r2.csv"]
    for name in names:
        fs.pipe_file(f"{folder}/{name}", name.encode())
    fs.mkdir(f"{tmp_path}/out")
    fs.mv(f"{folder}/r[1].csv", f"{tmp_path}/out/")
    with pytest.raises(OSError):
        fs.mv(str(folder), f"{folder}/old", recursive=True)
    fs.mv(str(folder), f"{tmp_path}/moved", recursive=True, maxdepth=1)
    assert sorted(fs.cat_file(path).decode() for path in tmp_path.rglob("*.csv")) == sorted(names)
