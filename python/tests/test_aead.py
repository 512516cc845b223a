import array
import hashlib
import pickle
import random
import re
import threading

import numpy
import pytest
from conftest import pattern, vectors
from cryptography.hazmat.primitives.ciphers.aead import AESOCB3

from masked_aead import InvalidTag, aead

CLASSES = [getattr(aead, name) for name in aead.__all__ if name != "Aead"]


def class_of(row):
    """The alias that a vector is for, if there is one."""
    if "nonce" not in row or "sweep" in row or "header_lens" in row or "fstr" in row:
        return None
    stem = re.sub("[^a-z0-9]", "", row["scheme"]) + str(row.get("rounds", ""))
    names = [stem, f"aes{4 * len(row['key'])}{stem}"]
    shape = (len(row["key"]) // 2, len(row["nonce"]) // 2, row["tag_len"])
    for cipher in CLASSES:
        if cipher.__name__.lower() in names and shape == (cipher.KEY_LEN, cipher.NONCE_LEN, cipher.TAG_LEN):
            return cipher if row.get("field", "Type0") == "Type0" else None


def test_committed_vectors_reach_every_class():
    reached = set()
    for name in ["opp-mro", "gocb", "pae", "dae", "pomd", "lae-spring"]:
        for row in filter(class_of, vectors(name)):
            reached.add(class_of(row))
            cipher, nonce = class_of(row)(bytes.fromhex(row["key"])), bytes.fromhex(row["nonce"])
            message, header = pattern(row["msg_len"]), pattern(row["aad_len"], 100)
            sealed = cipher.encrypt(nonce, message, header)
            assert hashlib.sha256(sealed[: len(message)]).hexdigest() == row["ct_sha256"]
            assert sealed[len(message) :].hex() == row["tag"]
            assert cipher.decrypt(nonce, sealed, header) == message
    assert reached == set(CLASSES)


@pytest.mark.parametrize("ours", [aead.Aes128Ocb3, aead.Aes192Ocb3, aead.Aes256Ocb3])
def test_ocb3_both_ways_against_cryptography(ours):
    rng = random.Random(7253)
    for _ in range(100):
        key, nonce = rng.randbytes(ours.KEY_LEN), rng.randbytes(12)
        message, header = rng.randbytes(rng.randrange(20_000)), rng.choice([None, rng.randbytes(rng.randrange(99))])
        assert AESOCB3(key).decrypt(nonce, ours(key).encrypt(nonce, message, header), header) == message
        assert ours(key).decrypt(nonce, AESOCB3(key).encrypt(nonce, message, header), header) == message


@pytest.mark.parametrize("kind", CLASSES)
def test_bad_input(kind):
    key = kind.generate_key()
    cipher, nonce = kind(key), bytes(kind.NONCE_LEN)
    assert key != kind.generate_key() and key.hex() not in repr(cipher)
    with pytest.raises(ValueError, match=f"key must have {kind.KEY_LEN} bytes"):
        kind(key + b"x")
    with pytest.raises(ValueError, match=f"nonce must have {kind.NONCE_LEN} bytes"):
        cipher.encrypt(nonce + b"x", b"")
    for wrong in ["text", 16, [1, 2], memoryview(bytes(8))[::2]]:
        for call in [kind, lambda it: cipher.encrypt(nonce, it), lambda it: cipher.decrypt(nonce, bytes(99), it)]:
            with pytest.raises(TypeError):
                call(wrong)
    sealed = cipher.encrypt(nonce, b"a message")
    for damaged in [b"", sealed[: kind.TAG_LEN - 1], sealed[:-1], bytes([sealed[0] ^ 1]) + sealed[1:]]:
        with pytest.raises(InvalidTag):
            cipher.decrypt(nonce, damaged)
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        with pytest.raises(TypeError, match="pickled"):
            pickle.dumps(cipher, protocol)


def test_dae_takes_no_associated_data():
    with pytest.raises(ValueError):
        aead.Aes256Dae(bytes(32)).encrypt(b"", b"", b"a header")


def test_any_contiguous_buffer():
    cipher, nonce, message = aead.Mro6(bytearray(32)), array.array("I", [0] * 4), pattern(24_000)
    sealed = cipher.encrypt(bytes(16), message)
    for form in [
        bytearray,
        memoryview,
        lambda it: array.array("d", it),
        lambda it: numpy.frombuffer(it).reshape(2, -1),
    ]:
        assert cipher.encrypt(nonce, form(message)) == sealed
        assert cipher.decrypt(nonce, form(sealed)) == message
    assert cipher.encrypt(nonce, numpy.zeros((0, 3))) == cipher.encrypt(nonce, b"")


@pytest.mark.parametrize("kind", [aead.Mro6, aead.Aes256Daead])
def test_a_buffer_that_changes_meanwhile_still_opens(kind):
    cipher, nonce, data, done = kind(bytes(32)), bytes(16), bytearray(4 << 20), threading.Event()

    def scribble():
        while not done.is_set():
            data[2 << 20] = (data[2 << 20] + 1) % 256

    thread = threading.Thread(target=scribble)
    thread.start()
    try:
        for _ in range(20):
            assert len(cipher.decrypt(nonce, cipher.encrypt(nonce, data))) == len(data)
    finally:
        done.set()
        thread.join()
