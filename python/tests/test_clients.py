"""The real clients, and how many requests they make."""

import time

import duckdb
import fsspec
import numpy
import pandas
import polars
import pyarrow.dataset
import pyarrow.parquet
import pytest
import xarray
import zarr
from fsspec.implementations.local import LocalFileOpener

FRAME = pandas.DataFrame({"number": range(20_000), "text": "é"})


def gets(requests):
    lengths = [length for method, length in requests if method == "get_object"]
    requests.clear()
    return lengths


def test_pandas(place):
    url, options = place
    for kind, name, how in [("csv", "t.csv", {}), ("csv", "t.gz", {"compression": "gzip"}), ("parquet", "t.pq", {})]:
        getattr(FRAME, f"to_{kind}")(f"{url}/{name}", index=False, storage_options=options, **how)
        assert getattr(pandas, f"read_{kind}")(f"{url}/{name}", storage_options=options, **how).equals(FRAME)


def test_pyarrow_polars_and_duckdb(place):
    fs, folder = fsspec.url_to_fs(place[0], **place[1])
    table = pyarrow.table({"number": range(20_000), "year": [2025, 2026] * 10_000})
    pyarrow.parquet.write_to_dataset(table, f"{folder}/t", partition_cols=["year"], filesystem=fs)
    fs.fs.touch(f"{folder}/t/_SUCCESS")
    dataset, expected = pyarrow.dataset.dataset(f"{folder}/t", filesystem=fs), sum(range(20_000))
    assert polars.scan_pyarrow_dataset(dataset).collect()["number"].sum() == expected

    with fs.open(f"{folder}/polars.parquet", "wb") as file:
        polars.from_arrow(table).write_parquet(file)
    with fs.open(f"{folder}/polars.parquet") as file:
        assert polars.read_parquet(file)["number"].sum() == expected

    database = duckdb.connect()
    database.register_filesystem(fs)
    database.sql(f"copy (from 'masked://{folder}/t/*/*.parquet') to 'masked://{folder}/duck.parquet'")
    assert database.sql(f"select sum(number) from 'masked://{folder}/duck.parquet'").fetchall() == [(expected,)]


def test_duckdbs_threads_share_a_file_on_a_slow_store(place, monkeypatch):
    fs, folder = fsspec.url_to_fs(place[0], **place[1])
    numbers = numpy.random.default_rng(1).integers(1 << 40, size=32 * 20_000)
    table, path = pyarrow.table({"number": numbers}), f"{folder}/t.parquet"
    pyarrow.parquet.write_table(
        table, path, filesystem=fs, row_group_size=20_000, compression="none", use_dictionary=False
    )
    for kind in [LocalFileOpener, fsspec.spec.AbstractBufferedFile]:
        monkeypatch.setattr(kind, "read", lambda *given, read=kind.read: time.sleep(0.005) or read(*given))
    for _ in range(10):
        database = duckdb.connect(config={"threads": 8})
        database.register_filesystem(fs)
        assert database.sql(f"select sum(number) from 'masked://{path}'").fetchall() == [(numbers.sum(),)]


@pytest.mark.filterwarnings("ignore:Consolidated metadata")
def test_zarr_and_xarray(place):
    url, options = place[0], place[1] | ({} if "s3" in place[1] else {"file": {"auto_mkdir": True}})
    array = zarr.create_array(
        f"{url}/a", shape=(99, 99), chunks=(10, 10), shards=(50, 50), dtype="i4", storage_options=options
    )
    array[:40] = 7
    assert zarr.open_array(f"{url}/a", mode="r", storage_options=options)[35:60, 5].sum() == 35
    with pytest.raises(ValueError, match="cannot read the key file"):
        zarr.open_array(f"{url}/a", mode="r", storage_options=options | {"masked": {"key_file": "missing"}})

    dataset = xarray.Dataset({"t": ("x", numpy.arange(999.0))})
    dataset.to_zarr(f"{url}/x", storage_options=options)
    assert xarray.open_zarr(f"{url}/x", storage_options=options, chunks=None).equals(dataset)


def test_lines_and_small_files(bucket, requests):
    fs, folder = fsspec.url_to_fs(bucket[0], **bucket[1])
    fs.pipe({f"{folder}/long.csv": (b"x" * 39 + b"\n") * 500_000, f"{folder}/small": bytes(64 << 10)})
    for mode in ["rb", "rt"]:
        assert sum(1 for _ in fs.open(f"{folder}/long.csv", mode)) == 500_000 and len(gets(requests)) <= 14
    assert len(pandas.read_csv(f"{bucket[0]}/long.csv", storage_options=bucket[1])) and len(gets(requests)) <= 14
    assert fs.cat_file(f"{folder}/small") and len(gets(requests)) == 1
    fs = fsspec.url_to_fs(bucket[0], **bucket[1])[0]
    assert fs.cat_file(f"{folder}/long.csv", 9_000_000, 9_000_010) and gets(requests) == [66, 16_400]
    assert sum(1 for _ in fs.open(f"{folder}/long.csv", block_size=1 << 20)) and max(gets(requests)) == 1 << 20


def test_listings_cost_what_the_inner_ones_do(bucket, requests, cipher):
    fs, folder = fsspec.url_to_fs(bucket[0], **bucket[1])
    fs.fs.pipe({f"{folder}/{number}/file": cipher.encrypt(bytes(64 << 10)) for number in range(200)})
    for listing in [lambda it: it.find(folder), lambda it: it.glob(f"{folder}/*/file"), lambda it: it.du(folder)]:
        counts = []
        for either in [fs, fs.fs]:
            fs.invalidate_cache()
            requests.clear()
            assert listing(either)
            counts.append(len(requests))
            assert not gets(requests)
        assert 0 < counts[0] <= counts[1]


def test_one_column_of_ten(bucket, requests):
    fs, folder = fsspec.url_to_fs(bucket[0], **bucket[1])
    frame = pandas.DataFrame(numpy.random.default_rng(1).random((200_000, 10)), columns=list("abcdefghij"))
    frame.to_parquet(f"{bucket[0]}/ten", storage_options=bucket[1])
    fs.fs.pipe_file(f"{folder}/plain", frame.to_parquet())
    pyarrow.parquet.read_table(fs.fs.open(f"{folder}/plain", cache_type="none"), columns=["e"])
    plain = gets(requests)
    assert pandas.read_parquet(f"{bucket[0]}/ten", columns=["e"], storage_options=bucket[1]).equals(frame[["e"]])
    ours = gets(requests)
    assert 0.09 < sum(ours) / fs.fs.size(f"{folder}/ten") < 0.25 and len(ours) <= len(plain) + 2
