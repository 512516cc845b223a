"""Key files, the ways to find keys, and rotation."""

import mmap
import os
import pickle

import fsspec
import pytest
from conftest import KEY, SUITES, pattern

from masked_aead import Chunked, Keys, RekeyIncomplete, WrongKeyOrContext
from masked_aead._stores import Upload

OLD, NEW = KEY.hex(), "ab" * 32


def test_a_key_file_is_private_and_never_replaced(tmp_path):
    path = tmp_path / "new.key"
    Keys.from_text(f"# keys\r\n{NEW.upper()}\r\n{OLD}".encode("utf-16")).save(path)
    with pytest.raises(FileExistsError):
        Keys.generate().save(path)
    assert (path.read_text(), path.stat().st_mode & 0o777) == (f"{NEW}\n{OLD}\n", 0o600)
    assert repr(Keys.from_file(path)) == "<Keys count=2>"
    assert Chunked.from_key_file(path).decrypt(Chunked(KEY).encrypt(b"old")) == b"old"
    with pytest.raises(TypeError, match="pickled"):
        pickle.dumps(Keys.generate())


def test_a_huge_buffer_is_refused_without_being_copied(tmp_path):
    assert repr(Keys.from_text(bytearray(NEW, "ascii"))) == "<Keys count=1>"
    with open(tmp_path / "sparse", "w+b") as file:
        file.truncate(1 << 38)
        with mmap.mmap(file.fileno(), 0) as huge, pytest.raises(ValueError, match="at most"):
            Keys.from_text(huge)
        file.truncate(0)


def test_the_environment_and_a_function(monkeypatch, keys, tmp_path):
    monkeypatch.setenv("LAKE_KEYS", OLD)
    fsspec.filesystem("masked", key_env="LAKE_KEYS").pipe_file(tmp_path / "file", b"data")
    calls = []
    fs = fsspec.filesystem("masked", keys=lambda: calls.append(1) or keys)
    assert (len(fs.ls(tmp_path)), calls) == (1, [])
    assert (fs.cat_file(tmp_path / "file"), fs.size(tmp_path / "file"), calls) == (b"data", 4, [1])


@pytest.mark.parametrize(
    "options",
    [{"key_file": OLD}, {"key_env": OLD}, {"key_env": "PATH"}, {"keys": lambda: {}["name"]}, {"keys": lambda: OLD}],
)
def test_keys_that_cannot_be_had_are_no_missing_file(options, tmp_path):
    fs = fsspec.filesystem("masked", **options)
    for call in [fs.cat_file, fs.open, fs.touch, fs.rekey]:
        with pytest.raises(ValueError, match="cannot read the key") as refusal:
            call(f"{tmp_path}/missing")
        assert OLD not in str(refusal.value)


def test_exactly_one_source_and_never_a_key(keys):
    for error, options in [
        (ValueError, {}),
        (ValueError, {"key_file": "a", "key_env": "b"}),
        (TypeError, {"keys": keys}),
    ]:
        with pytest.raises(error):
            fsspec.filesystem("masked", **options)


def under(place, text, cache=""):
    url = place[0].replace("::", f"::{cache}::" if cache else "::")
    return fsspec.url_to_fs(url, **place[1] | {"masked": {"keys": lambda: Keys.from_text(text)}})


@pytest.mark.parametrize("cache", ["", "simplecache", "filecache", "blockcache"])
def test_rekey_keeps_each_files_form_and_suite(place, cache):
    fs, folder = under(place, f"{NEW}\n{OLD}", cache)
    store, prefix = under(place, OLD)[0].fs, b"MAEVAULT\x02\x03"
    stored = {suite: Chunked(KEY, suite).encrypt(pattern(99_999)) for suite in SUITES}
    stored |= {"vault": prefix + Chunked(KEY, "mro6").encrypt(pattern(99_999), prefix), "_SUCCESS": b""}
    store.pipe({f"{folder}/{name}": contents for name, contents in stored.items()})
    assert fs.open(f"{folder}/vault").key_index == 1

    progress = fsspec.Callback()
    assert (fs.rekey(folder, callback=progress), progress.value, fs.rekey(folder)) == (5, 6, 0)
    assert fs.open(f"{folder}/vault").key_index == 0 and store.cat_file(f"{folder}/vault").startswith(prefix)
    for name in [*SUITES, "vault"]:
        with under(place, NEW)[0].open(f"{folder}/{name}") as file:
            assert (file.suite, file.read()) == (name.replace("vault", "mro6"), pattern(99_999))


def test_rekey_goes_on_past_files_that_change_or_do_not_open(place, cipher, monkeypatch):
    fs, folder = under(place, f"{NEW}\n{OLD}")
    stored = {"a": os.urandom(99), "b": cipher.encrypt(b"raced"), "c": cipher.encrypt(bytes(99_999))[:-1]}
    fs.fs.pipe({f"{folder}/{name}": contents for name, contents in (stored | {"d": cipher.encrypt(b"d")}).items()})

    def racing_copy(reader, writer, size):
        writer.write(reader.read())
        if reader.name.endswith("/b"):
            fs.fs.pipe_file(reader.name, cipher.encrypt(b"written meanwhile"))

    monkeypatch.setattr("shutil.copyfileobj", racing_copy)
    with pytest.raises(RekeyIncomplete, match=f"{folder}/c: chunk 6") as refusal:
        fs.rekey(folder)
    assert (refusal.value.rewritten, [name[-1] for name in refusal.value.failures]) == (1, ["a", "b", "c"])
    assert isinstance(refusal.value.failures[f"{folder}/a"], WrongKeyOrContext)
    assert (fs.cat_file(f"{folder}/b"), fs.fs.cat_file(f"{folder}/c")) == (b"written meanwhile", stored["c"])
    assert len(fs.fs.find(folder)) == 4
    with pytest.raises(FileNotFoundError):
        fs.rekey(f"{folder}/missing")


def test_rekey_misses_no_folder(tmp_path, cipher, monkeypatch):
    for folder in ["lake/hidden", "elsewhere"]:
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "file").write_bytes(cipher.encrypt(b"data"))
    (tmp_path / "lake/link").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "lake/loop").symlink_to(tmp_path / "lake")

    def scandir(path, real=os.scandir):
        if str(path).endswith("hidden"):
            raise PermissionError
        return real(path)

    monkeypatch.setattr(os, "scandir", scandir)
    with pytest.raises(RekeyIncomplete) as refusal:
        fsspec.filesystem("masked", keys=lambda: Keys.from_text(f"{NEW}\n{OLD}")).rekey(tmp_path / "lake")
    assert (refusal.value.rewritten, list(refusal.value.failures)) == (1, [f"{tmp_path}/lake/hidden"])
    assert Keys.from_text(NEW).open(tmp_path / "elsewhere/file").read() == b"data"


def test_rekey_keeps_an_objects_attributes_and_brings_none_back(bucket, cipher, monkeypatch):
    fs, folder = under(bucket, f"{NEW}\n{OLD}")
    attributes = {"ContentType": "text/csv", "Metadata": {"owner": "me"}, "Tagging": "keep=a+b"}
    fs.fs.pipe_file(f"{folder}/kept", cipher.encrypt(b"x"), **attributes)
    assert fs.rekey(folder) == 1
    kept = [ask(f"{folder}/kept") for ask in (fs.fs.metadata, fs.fs.get_tags, lambda it: fs.fs.info(it)["ContentType"])]
    assert kept == [{"owner": "me"}, {"keep": "a b"}, "text/csv"]

    fs.fs.pipe_file(f"{folder}/deleted", cipher.encrypt(b"x"))
    monkeypatch.setattr("shutil.copyfileobj", lambda reader, *others: fs.fs.rm_file(reader.name))
    with pytest.raises(RekeyIncomplete):
        fs.rekey(folder)
    assert not fs.exists(f"{folder}/deleted")


def test_s3_itself_refuses_a_write_that_comes_at_the_last_moment(bucket, cipher, monkeypatch):
    fs, folder = under(bucket, f"{NEW}\n{OLD}")
    fs.fs.pipe_file(f"{folder}/file", cipher.encrypt(b"old"))
    publish = Upload.publish
    monkeypatch.setattr(Upload, "publish", lambda it: (fs.fs.pipe_file(it.file.path, b"late"), publish(it)))
    with pytest.raises(RekeyIncomplete, match="it changed"):
        fs.rekey(folder)
    assert fs.fs.cat_file(f"{folder}/file") == b"late"
