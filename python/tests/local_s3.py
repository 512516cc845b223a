"""A real S3 server, for the tests and the benchmark."""

import contextlib
import os
import socket
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

import s3fs


@contextlib.contextmanager
def minio(folder: Path) -> Iterator[dict[str, str]]:
    """The options of s3fs for a MinIO on loopback, which has a bucket named `bucket`."""
    with socket.socket() as spare:
        spare.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{spare.getsockname()[1]}"
    options = {"endpoint_url": f"http://{address}", "key": "tester", "secret": "only-for-tests"}
    os.environ.update(AWS_EC2_METADATA_DISABLED="true", no_proxy="127.0.0.1")
    settings = {"ROOT_USER": options["key"], "ROOT_PASSWORD": options["secret"], "UPDATE": "off", "BROWSER": "off"}
    environment = os.environ | {f"MINIO_{name}": value for name, value in settings.items()}
    command = ["minio", "server", "--quiet", f"--certs-dir={folder}/certs", f"--address={address}", f"{folder}/data"]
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
