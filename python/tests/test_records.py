import io
import pickle
import sys

import numpy
import pytest
from conftest import KEY, SUITES, pattern, python, vectors

from masked_aead import CHUNK_LEN, Altered, Chunked, Keyring, Truncated, UnknownKey, WrongKeyOrContext

NAMES = ["AEAD_AES_256_OCB_TAGLEN128", "MASKED_AEAD_OPP6", "MASKED_AEAD_MRO6", "MASKED_AEAD_AES_256_DAEAD"]


@pytest.mark.parametrize(("suite", "name"), list(zip(SUITES, NAMES, strict=True)))
def test_committed_records_and_wrapped_keys(suite, name):
    rows = [row for row in vectors("keyring") if row["suite"] == name]
    assert len(rows) == 3
    for row in rows:
        key, context, record, data_key, wrapped = (
            bytes.fromhex(row[field]) for field in ["key", "context", "record", "data_key", "wrapped"]
        )
        ring = Keyring(row["id"], key, suite)
        assert Keyring.key_id(record) == row["id"]
        assert ring.decrypt(record, context) == pattern(row["msg_len"])
        assert Chunked(key, suite).decrypt(record[4:], context) == pattern(row["msg_len"])
        assert ring.open_data_key(wrapped, context).decrypt(Chunked(data_key, suite).encrypt(b"large")) == b"large"


def test_each_refusal_has_its_class(cipher):
    sealed = cipher.encrypt(bytearray(pattern(CHUNK_LEN + 1)), context=b"users/7")
    with pytest.raises(WrongKeyOrContext):
        cipher.decrypt(sealed, context=b"users/8")
    with pytest.raises(Truncated):
        cipher.decrypt(sealed[:-17], context=b"users/7")
    with pytest.raises(Altered, match="chunk 1") as refusal:
        cipher.decrypt(sealed + b"x", context=b"users/7")
    assert pickle.loads(pickle.dumps(refusal.value)).index == 1


def test_rotation():
    old = Keyring(1, KEY)
    new = Keyring(2, bytes(32)).with_key(1, KEY)
    record = old.encrypt(b"a secret", b"users/7")
    rotated = new.rotate(record, b"users/7")
    assert (new.decrypt(rotated, b"users/7"), new.rotate(rotated, b"users/7")) == (b"a secret", None)
    with pytest.raises(UnknownKey) as refusal:
        old.decrypt(rotated, b"users/7")
    assert refusal.value.id == 2

    data_key, wrapped = old.new_data_key(b"videos/1")
    wrapped = new.rotate_data_key(wrapped, b"videos/1")
    assert new.open_data_key(wrapped, b"videos/1").decrypt(data_key.encrypt(b"large")) == b"large"
    assert new.rotate_data_key(wrapped, b"videos/1") is None


@pytest.mark.parametrize("suite", ["mro6", "daead"])
def test_parts(suite):
    cipher, message = Chunked(KEY, suite), pattern(3 * CHUNK_LEN + 5)
    header = cipher.begin_parts(b"object")
    sealer = cipher.part_sealer(b"object", header)
    parts = [sealer.seal_part(0, message[:CHUNK_LEN]), sealer.seal_last_part(CHUNK_LEN, message[CHUNK_LEN:])]
    assert cipher.decrypt(b"".join([header, *parts]), b"object") == message
    with pytest.raises(WrongKeyOrContext):
        cipher.part_sealer(b"another", header)
    with pytest.raises(ValueError, match="whole chunks"):
        sealer.seal_part(0, b"short")
    for offset in [-CHUNK_LEN, 1 << 60, 1 << 64]:
        with pytest.raises(OverflowError):
            sealer.seal_last_part(offset, b"")


def test_bad_input(cipher):
    ring = Keyring(1, KEY)
    for error, words, call in [
        (ValueError, "32 bytes", lambda: Chunked(KEY[:16])),
        (ValueError, "32 bytes", lambda: ring.with_key(2, b"")),
        (TypeError, "str", lambda: Chunked(KEY.hex())),
        (TypeError, "str", lambda: cipher.encrypt(b"", context="users/7")),
        (ValueError, "'daead'", lambda: Chunked(KEY, KEY.hex())),
        (ValueError, "'daead' and 'mro6'", cipher.begin_parts),
        (ValueError, "already", lambda: ring.with_key(1, KEY)),
        (ValueError, "reserved", lambda: ring.encrypt(KEY, b"masked-aead wrapped key\0")),
        (OverflowError, None, lambda: Keyring(1 << 32, KEY)),
        (Truncated, None, lambda: Keyring.key_id(b"abc")),
        (TypeError, "pickled", lambda: pickle.dumps(cipher)),
        (TypeError, "pickled", lambda: pickle.dumps(ring)),
    ]:
        with pytest.raises(error, match=words) as refusal:
            call()
        assert KEY.hex() not in str(refusal.value)
    assert (repr(cipher), repr(ring)) == ("<Chunked suite='ocb3'>", "<Keyring suite='ocb3'>")


@pytest.mark.parametrize("encoding", ["ascii", "utf-8-sig", "utf-16"])
def test_key_files(cipher, tmp_path, encoding):
    path = tmp_path / "my.key"
    path.write_text(f" {KEY.hex().upper()}\r\n", encoding)
    assert Chunked.from_key_file(path).decrypt(cipher.encrypt(b"x")) == b"x"
    path.write_text(KEY.hex()[2:], encoding)
    with pytest.raises(
        ValueError, match="^this is not a key file: line 1 is not a key, which is 64 hexadecimal digits$"
    ):
        Chunked.from_key_file(path)


@pytest.mark.parametrize("dtype", [object, [("name", object), ("age", int)]])
def test_a_buffer_of_objects_is_refused(cipher, dtype):
    pointers = numpy.zeros(2, dtype=dtype)
    for seal in [cipher.encrypt, lambda it: cipher.encrypt(b"", it), cipher.open(io.BytesIO(), "wb").write]:
        with pytest.raises(TypeError, match="objects"):
            seal(pointers)
    assert cipher.decrypt(cipher.encrypt(numpy.zeros(2, dtype=[("O", "u1")]))) == bytes(2)


def test_an_array_must_be_in_cs_order(cipher):
    with pytest.raises(TypeError, match="C's order"):
        cipher.encrypt(numpy.zeros((2, 3), order="F"))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this limit")
def test_output_is_set_aside_once_and_its_lack_is_a_memory_error():
    script = """
        import resource
        cipher, ring = masked_aead.Chunked(bytes(32), "daead"), masked_aead.Keyring(1, bytes(32))
        data = bytes(64 << 20)
        sealed, record, parts = cipher.encrypt(data), ring.encrypt(data), cipher.part_sealer(b"", cipher.begin_parts())
        used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        for room in [96 << 20, 32 << 20]:
            resource.setrlimit(resource.RLIMIT_AS, (used + room, used + room))
            for call, given in [(cipher.encrypt, data), (cipher.decrypt, sealed), (ring.encrypt, data),
                                (ring.decrypt, record), (lambda it: parts.seal_part(0, it), data)]:
                try: print(len(call(given)) >> 20)
                except MemoryError: print("none")
    """
    assert python(script).stdout.split() == ["64"] * 5 + ["none"] * 5


def test_a_ring_refuses_its_sealing_key_twice_and_stays_as_it_was():
    ring = Keyring(1, KEY)
    with pytest.raises(ValueError, match="already"):
        ring.with_key(2, KEY)
    record = Keyring(2, bytes(32)).encrypt(b"x")
    assert ring.with_key(2, bytes(32)).decrypt(record) == b"x"
    with pytest.raises(UnknownKey):
        ring.decrypt(record)


def test_a_wrapped_key_is_no_record(cipher):
    _, wrapped = Keyring(1, KEY).new_data_key(b"here")
    with pytest.raises(ValueError, match="reserved"):
        cipher.decrypt(wrapped[4:], b"masked-aead wrapped key\0here")
