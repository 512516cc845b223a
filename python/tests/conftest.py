import io
import json
import subprocess
import sys
import textwrap
import uuid
from pathlib import Path

import pytest
from local_s3 import minio

from masked_aead import Chunked, Keys

ROOT = Path(__file__).parents[2]
SUITES = ["ocb3", "opp6", "mro6", "daead"]
KEY = bytes(range(100, 132))


def pattern(length, offset=0):
    return (bytes(range(251)) * (length // 251 + 3))[offset % 251 :][:length]


def python(script, *arguments, **options):
    """Runs it in a new interpreter, under Python's default warning filters. `keys` there is the fixture."""
    start = f"import os, sys, masked_aead; keys = masked_aead.Keys.from_text({KEY.hex()!r})\n"
    command = [sys.executable, "-c", start + textwrap.dedent(script), *map(str, arguments)]
    return subprocess.run(command, check=False, capture_output=True, text=True, timeout=120, **options)


def vectors(name):
    return [json.loads(line) for line in (ROOT / f"tests/vectors/{name}.jsonl").read_text().splitlines()]


class Pipe(io.RawIOBase):
    """It cannot seek, and moves few bytes at a time."""

    def __init__(self, contents=b""):
        self.stored = io.BytesIO(contents)

    def read(self, count):
        return self.stored.read(min(count, 5000))

    def write(self, data):
        return self.stored.write(data[:5000])


@pytest.fixture
def cipher():
    return Chunked(KEY)


@pytest.fixture
def keys():
    return Keys.from_text(KEY.hex())


@pytest.fixture
def requests(monkeypatch):
    """The requests that s3fs makes from now on, each as its method and the length of its answer."""
    import s3fs

    made, call, list_folder = [], s3fs.S3FileSystem._call_s3, s3fs.S3FileSystem._iterdir

    async def counted_call(self, method, *arguments, **keywords):
        response = await call(self, method, *arguments, **keywords)
        made.append((method, response.get("ContentLength")))
        return response

    def counted_listing(self, *arguments, **keywords):
        made.append(("list", None))
        return list_folder(self, *arguments, **keywords)

    monkeypatch.setattr(s3fs.S3FileSystem, "_call_s3", counted_call)
    monkeypatch.setattr(s3fs.S3FileSystem, "_iterdir", counted_listing)
    return made


@pytest.fixture(params=["file", "s3"])
def place(request, key_file, tmp_path):
    """The URL of a folder, and the options that go with it."""
    if request.param == "file":
        (tmp_path / "data").mkdir()
        return f"masked://::file://{tmp_path}/data", {"masked": {"key_file": key_file}}
    return request.getfixturevalue("bucket")


@pytest.fixture
def bucket(key_file, s3):
    """The same, on S3 alone."""
    return f"masked://::s3://bucket/{uuid.uuid4().hex}", {"masked": {"key_file": key_file}, "s3": s3}


@pytest.fixture
def key_file(tmp_path):
    path = tmp_path / "my.key"
    path.write_text(KEY.hex() + "\n")
    return str(path)


@pytest.fixture(scope="session")
def s3(tmp_path_factory):
    """The options of s3fs for a MinIO on loopback, which has a bucket named `bucket`."""
    with minio(tmp_path_factory.mktemp("minio")) as options:
        yield options
