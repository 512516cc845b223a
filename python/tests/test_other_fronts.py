"""Files that pass between Python, Rust and `vault`, and those of an earlier release."""

import io
import itertools
import json
import subprocess

import fsspec
import pytest
from conftest import ROOT, SUITES, pattern

from masked_aead import InvalidTag, Keys


@pytest.fixture(scope="module")
def programs():
    """Built together, they have the features that `cargo test` gives them, and share its build."""
    build = ["cargo", "build", "--quiet", "--locked", "--message-format=json", "--bin=vault", "--example=files"]
    messages = subprocess.run(build, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    paths = [it["executable"] for it in map(json.loads, messages) if it.get("executable")]
    assert len(paths) == 2
    return paths


@pytest.mark.parametrize("suite", SUITES)
def test_all_six_directions(suite, keys, key_file, programs):
    def run(*command, given):
        command = [*command, "--key", key_file, "--context", "here"]
        return subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout

    def python_seals(message):
        stored = io.BytesIO()
        with keys.open(stored, "wb", suite=suite, context=b"here") as file:
            file.write(message)
        return stored.getvalue()

    seals = [python_seals] + [lambda it, at=at: run(at, "seal", "--scheme", suite, given=it) for at in programs]
    opens = [lambda it: keys.open(io.BytesIO(it), context=b"here").read()]
    opens += [lambda it, at=at: run(at, "open", given=it) for at in programs]
    for stored, read in itertools.product([seal(pattern(99_999)) for seal in seals], opens):
        assert read(stored) == pattern(99_999)


def test_the_committed_files_open_and_list():
    folder = ROOT / "crates/vault/tests/sealed"
    for suite in SUITES:
        fs = fsspec.filesystem("masked", key_file=folder / "test.key", suite=suite)
        for name in [f"v2-{suite}.vault", f"python-{suite}.sealed"]:
            assert (fs.cat_file(folder / name), fs.size(folder / name)) == (pattern(17_000), 17_000)
        assert [it["size"] for it in fs.glob(f"{folder}/python-{suite}*", detail=True).values()] == [17_000]
    with pytest.raises(InvalidTag, match="vault rekey"):
        Keys.from_file(folder / "test.key").open(folder / "v1-ocb3.vault")
