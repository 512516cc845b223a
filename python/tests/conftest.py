import io
import json
import os
import socket
import subprocess
import time
from pathlib import Path

import pytest

from masked_aead import Chunked

ROOT = Path(__file__).parents[2]
SUITES = ["ocb3", "opp6", "mro6", "daead"]
KEY = bytes(range(100, 132))


def pattern(length, offset=0):
    return (bytes(range(251)) * (length // 251 + 3))[offset % 251 :][:length]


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
def key_file(tmp_path):
    path = tmp_path / "my.key"
    path.write_text(KEY.hex() + "\n")
    return str(path)


@pytest.fixture(scope="session")
def s3(tmp_path_factory):
    """The options of s3fs for a MinIO on loopback, which has a bucket named `bucket`."""
    import s3fs

    with socket.socket() as spare:
        spare.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{spare.getsockname()[1]}"
    options = {"endpoint_url": f"http://{address}", "key": "tester", "secret": "only-for-tests"}
    os.environ.update(AWS_EC2_METADATA_DISABLED="true", no_proxy="127.0.0.1")
    settings = {"ROOT_USER": options["key"], "ROOT_PASSWORD": options["secret"], "UPDATE": "off", "BROWSER": "off"}
    environment = os.environ | {f"MINIO_{name}": value for name, value in settings.items()}
    folder = tmp_path_factory.mktemp("minio")
    command = ["minio", "server", "--quiet", "--certs-dir", folder / "certs", "--address", address, folder / "data"]
    with subprocess.Popen(command, env=environment) as server:
        try:
            for tries_left in reversed(range(60)):
                try:
                    s3fs.S3FileSystem(**options).mkdir("bucket")
                    break
                except Exception:
                    if not tries_left or server.poll() is not None:
                        raise
                    time.sleep(0.5)
            yield options
        finally:
            server.kill()
