"""No call leaves a Python object behind, and none holds more of them as its job grows."""

import io
import sys
import tracemalloc

import pyarrow

from masked_aead.aead import Aes256Ocb3

CALLS = 2000
# Python makes a new object only for an integer past 256.
LENGTH = 1000


def objects_left_by(call):
    call()
    before = sys.getallocatedblocks()
    for _ in range(CALLS):
        call()
    return sys.getallocatedblocks() - before


def test_repeated_calls_leave_nothing(keys, cipher):
    buffer, stored = bytearray(LENGTH), io.BytesIO()
    with keys.open(stored, "wb") as file:
        file.write(bytes(4 * CALLS * LENGTH))
    stored.seek(0)
    aead, column, record = Aes256Ocb3(bytes(32)), keys.column(b"c"), bytearray(cipher.encrypt(buffer))
    values = pyarrow.array([bytes(LENGTH), None])
    with keys.open(stored) as reader, keys.open(io.BytesIO(), "wb") as writer:
        calls = {
            "read": lambda: reader.read(LENGTH),
            "readinto": lambda: reader.readinto(buffer),
            "readline": lambda: reader.readline(LENGTH),
            "write": lambda: writer.write(buffer),
            "an AEAD": lambda: aead.encrypt(bytes(12), buffer, buffer),
            "sealing a record": lambda: cipher.encrypt(buffer),
            "opening a record": lambda: cipher.decrypt(record),
            "a cell": lambda: column.encrypt(buffer),
            "a column": lambda: column.encrypt_all(values),
        }
        assert [name for name, call in calls.items() if objects_left_by(call) > CALLS // 4] == []


def test_a_column_holds_nothing_for_each_slice(keys):
    values, column = pyarrow.repeat(b"v", 3_000_000), keys.deterministic_column(b"c")
    column.encrypt_all(values[:1])
    tracemalloc.start()
    column.encrypt_all(values)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 20_000
