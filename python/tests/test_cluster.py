import os

import cloudpickle
import dask.dataframe
import fsspec
import pandas
import pytest
import s3fs
from conftest import KEY, pattern
from distributed import Client

from masked_aead import CHUNK_LEN, Chunked, Keys


@pytest.fixture(scope="module")
def client(s3):
    settings = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": "DEBUG"}
    with Client(n_workers=2, threads_per_worker=1, processes=True, **settings) as client:
        yield client


def assert_no_key(client, tasks):
    logs = repr([client.get_scheduler_logs(), client.get_worker_logs(), client.get_events(), tasks])
    everything = cloudpickle.dumps(tasks) + logs.encode()
    assert all(form not in everything for form in [KEY, KEY.hex().encode(), repr(KEY)[2:-1].encode()])


def test_a_partitioned_table(client, key_file, s3, cipher):
    url, options = "masked://::s3://bucket/table", {"masked": {"key_file": key_file}, "s3": s3}
    frame = pandas.DataFrame({"number": range(40_000), "year": [2025, 2026] * 20_000})
    table = dask.dataframe.from_pandas(frame, npartitions=4)
    writing = table.to_parquet(url, partition_on=["year"], storage_options=options, compute=False)
    writing.compute()

    store = s3fs.S3FileSystem(**s3, skip_instance_cache=True)
    assert [cipher.decrypt(store.cat_file(path))[:4] for path in store.find("bucket/table")] == [b"PAR1"] * 8
    reading = dask.dataframe.read_parquet(url, storage_options=options)
    assert sorted(reading[reading.year == 2026].number.compute()) == list(range(1, 40_000, 2))
    assert_no_key(client, [dict(writing.dask), dict(reading.dask)])


def test_a_multipart_upload_with_a_task_that_runs_twice(client, key_file, s3):
    # S3 wants 5 MiB in each part but the last.
    part_len, context, target = 320 * CHUNK_LEN, b"backups/7", {"Bucket": "bucket", "Key": "object"}
    message = pattern(3 * part_len + 5)
    store = s3fs.S3FileSystem(**s3)
    target["UploadId"] = store.call_s3("create_multipart_upload", **target)["UploadId"]
    cipher = Chunked.from_key_file(key_file, "daead")
    header = cipher.begin_parts(context)

    def upload(number, part):
        sealer = Chunked.from_key_file(key_file, "daead").part_sealer(context, header)
        seal = sealer.seal_part if len(part) == part_len else sealer.seal_last_part
        body = (header if number == 0 else b"") + seal(number * part_len, part)
        answer = s3fs.S3FileSystem(**s3).call_s3("upload_part", PartNumber=number + 1, Body=body, **target)
        return os.getpid(), {"PartNumber": number + 1, "ETag": answer["ETag"]}

    workers = list(client.nthreads())
    client.submit(upload, 1, bytes(part_len), workers=workers[0]).result()
    parts = [message[start : start + part_len] for start in range(0, len(message), part_len)]
    tasks = [client.submit(upload, number, part, workers=workers[number % 2]) for number, part in enumerate(parts)]
    processes, receipts = zip(*client.gather(tasks), strict=True)
    store.call_s3("complete_multipart_upload", MultipartUpload={"Parts": list(receipts)}, **target)

    assert len(set(processes) - {os.getpid()}) == 2
    with store.open("bucket/object") as stored, cipher.open(stored, context=context) as file:
        assert file.read() == message
    assert_no_key(client, [upload])


def test_a_rotation_while_the_table_is_read(client, s3, tmp_path):
    def fetch_keys():
        return Keys.from_text((tmp_path / "service").read_text())

    def total():
        return dask.dataframe.read_parquet(url, storage_options=options).number.sum().compute()

    url, options = "masked://::s3://bucket/rotated", {"masked": {"keys": fetch_keys}, "s3": s3}
    old, new, expected = KEY.hex(), "ab" * 32, sum(range(200_000))
    (tmp_path / "service").write_text(old)
    frame = pandas.DataFrame({"number": range(200_000), "year": [2025, 2026] * 100_000})
    dask.dataframe.from_pandas(frame, npartitions=4).to_parquet(url, partition_on=["year"], storage_options=options)
    for text in [f"{old}\n{new}", f"{new}\n{old}"]:
        (tmp_path / "service").write_text(text)
        assert total() == expected

    fs, folder = fsspec.url_to_fs(url, **options)
    first = fs.find(folder)[0]
    stale = fs.open(first)

    class Reading(fsspec.Callback):
        """Between any two files, the table is under both keys."""

        def relative_update(self, count=1):
            assert total() == expected

    assert fs.rekey(folder, callback=Reading()) == 8
    with pytest.raises(OSError, match="no longer exists"):
        stale.read()
    assert fs.open(first).read(4) == b"PAR1"
    (tmp_path / "service").write_text(new)
    assert total() == expected
    assert_no_key(client, [dict(dask.dataframe.read_parquet(url, storage_options=options).dask)])
