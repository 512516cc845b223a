import pickle

import fsspec
import numpy
import pandas
import pytest
import s3fs
from conftest import KEY, pattern

from masked_aead import CHUNK_LEN, HEADER_LEN, InvalidTag, Truncated


@pytest.fixture(params=["file", "s3"])
def place(request, key_file, tmp_path):
    """The URL of a folder, and the options that go with it."""
    if request.param == "file":
        (tmp_path / "data").mkdir()
        return f"masked://::file://{tmp_path}/data", {"masked": {"key_file": key_file}}
    options = {"masked": {"key_file": key_file}, "s3": request.getfixturevalue("s3")}
    return f"masked://::s3://bucket/{tmp_path.name}", options


def test_files_are_messages_with_the_plaintexts_sizes(place, cipher):
    fs, folder = fsspec.url_to_fs(place[0], **place[1])
    lengths = [0, 5, CHUNK_LEN, 100_000]
    for length in lengths:
        fs.pipe_file(f"{folder}/{length}", pattern(length))
        assert cipher.decrypt(fs.fs.cat_file(f"{folder}/{length}")) == pattern(length)
        assert fs.size(f"{folder}/{length}") == length
    assert sorted(entry["size"] for entry in fs.ls(folder)) == lengths
    assert fs.glob(f"{folder}/1*") == [f"{folder}/100000", f"{folder}/16384"]

    fs.mv(f"{folder}/100000", f"{folder}/moved")
    copy = pickle.loads(pickle.dumps(fs))
    assert copy.cat_file(f"{folder}/moved", 40_000, -10) == pattern(100_000)[40_000:-10]
    assert not fs.exists(f"{folder}/100000")
    assert all(form not in pickle.dumps(fs) + repr(fs).encode() for form in [KEY, KEY.hex().encode()])
    with pytest.raises(ValueError, match="appended"):
        fs.open(f"{folder}/5", "ab")


def test_a_cut_file_has_no_size(place, cipher):
    fs, folder = fsspec.url_to_fs(place[0], **place[1])
    for cut in [HEADER_LEN, HEADER_LEN + 16, HEADER_LEN + CHUNK_LEN + 32]:
        fs.fs.pipe_file(f"{folder}/cut", cipher.encrypt(pattern(100_000))[:cut])
        with pytest.raises(InvalidTag):
            fs.size(f"{folder}/cut")
        assert [entry["size"] for entry in fs.ls(folder)] == [None]


def test_pandas(place):
    url, options = place
    frame = pandas.DataFrame({"number": range(20_000), "text": "é"})
    for kind in ["csv", "parquet"]:
        getattr(frame, f"to_{kind}")(f"{url}/table.{kind}", index=False, storage_options=options)
        assert getattr(pandas, f"read_{kind}")(f"{url}/table.{kind}", storage_options=options).equals(frame)


@pytest.mark.parametrize("how", ["wb", "wt", "to_csv", "to_csv of a file"])
def test_an_unfinished_file_never_verifies(place, how):
    class Unprintable:
        def __str__(self):
            raise KeyError

    url, options = f"{place[0]}/unfinished", place[1]
    frame = pandas.DataFrame({"text": ["fine"] * 9999 + [Unprintable()]})
    with pytest.raises(KeyError):
        if how == "to_csv":
            frame.to_csv(url, storage_options=options)
        with fsspec.open(url, "wt" if how == "wt" else "wb", **options) as file:
            if how == "to_csv of a file":
                frame.to_csv(file)
            file.write("text" if how == "wt" else b"bytes")
            raise KeyError
    with pytest.raises(Truncated), fsspec.open(url, **options) as file:
        file.read()


def test_one_column_of_ten_fetches_under_a_quarter(key_file, s3, monkeypatch):
    url, options = "masked://::s3://bucket/ten.parquet", {"masked": {"key_file": key_file}, "s3": s3}
    frame = pandas.DataFrame(numpy.random.default_rng(1).random((200_000, 10)), columns=list("abcdefghij"))
    frame.to_parquet(url, storage_options=options)

    fetched, call = [], s3fs.S3FileSystem._call_s3

    async def counting(self, method, *arguments, **keywords):
        response = await call(self, method, *arguments, **keywords)
        if method == "get_object":
            fetched.append(response["ContentLength"])
        return response

    monkeypatch.setattr(s3fs.S3FileSystem, "_call_s3", counting)
    assert pandas.read_parquet(url, columns=["e"], storage_options=options).equals(frame[["e"]])
    share = sum(fetched) / s3fs.S3FileSystem(**s3).size("bucket/ten.parquet")
    print(f"{share:.1%} in {len(fetched)} requests")
    assert 0.09 < share < 0.25


def test_a_missing_key_file_is_no_empty_folder(tmp_path):
    (tmp_path / "file").write_bytes(bytes(100))
    fs = fsspec.filesystem("masked", key_file=KEY.hex())
    with pytest.raises(ValueError, match="cannot read the key file") as refusal:
        fs.cat(str(tmp_path), recursive=True)
    assert KEY.hex() not in str(refusal.value)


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
