"""Columns, from single values to real tables."""

import pickle
import sqlite3

import duckdb
import numpy
import pandas
import polars
import pyarrow
import pytest
from conftest import KEY, python, vectors

from masked_aead import Altered, Keys, WrongKeyOrContext

VALUES = ["ada", None, "", "é" * 30, "ada"]
OLD, NEW = KEY.hex(), "ab" * 32


def test_the_vectors():
    for row in vectors("columns"):
        keys, context, value, cell = (
            Keys.from_text(row["key"]),
            *(bytes.fromhex(row[it]) for it in ("context", "value", "cell")),
        )
        if row["kind"] == "randomised":
            assert keys.column(context).decrypt(cell, row=bytes.fromhex(row["row"])) == value
        else:
            assert keys.deterministic_column(context).encrypt_all([value]).to_pylist() == [cell]


@pytest.mark.parametrize(
    "make",
    [
        list,
        lambda it: numpy.array(it, dtype=object),
        pandas.Series,
        lambda it: pandas.Series(it, dtype=object),
        lambda it: pandas.Series(it, dtype="category"),
        polars.Series,
        lambda it: polars.Series(it, dtype=polars.Categorical),
        lambda it: pyarrow.array(["before", None, "it", *it, "after"]).slice(3, len(it)),
        lambda it: pyarrow.chunked_array([it[:2], [], it[2:]], pyarrow.string()),
        lambda it: pyarrow.array(it).dictionary_encode(null_encoding="encode"),
        *(
            lambda it, name=name: pyarrow.array(it, getattr(pyarrow, name)())
            for name in ["binary", "large_binary", "binary_view", "large_string", "string_view"]
        ),
    ],
)
def test_every_kind_of_array_equals_single_calls(keys, make):
    column, fixed, values = keys.column(b"c"), keys.deterministic_column(b"c"), VALUES * 2000
    encoded = [value if value is None else value.encode() for value in values]
    assert fixed.encrypt_all(make(values)).to_pylist() == [it if it is None else fixed.encrypt(it) for it in encoded]
    rows = [f"row {number}" for number in range(len(values))]
    cells = column.encrypt_all(make(values), rows=make(rows))
    assert cells.type == pyarrow.binary()
    assert [cell and column.decrypt(cell, row) for cell, row in zip(cells.to_pylist(), rows, strict=True)] == encoded
    assert column.decrypt_all(cells, rows, type=pyarrow.string()).to_pylist() == values


def test_odd_arrays(keys):
    column, hidden = keys.column(b"c"), pyarrow.array([b"a", b"hidden", b"c"]).buffers()[1:]
    for values in [
        pyarrow.array([]),
        pyarrow.nulls(3),
        pyarrow.chunked_array([], pyarrow.binary()),
        pyarrow.array([b"ab", None], pyarrow.binary(2)),
        pyarrow.array([bytes(300_000), b"", bytes(99_999), bytes(99_999)]),
        pyarrow.Array.from_buffers(pyarrow.binary(), 3, [pyarrow.py_buffer(b"\5"), *hidden]),
    ]:
        opened = column.decrypt_all(column.encrypt_all(values))
        opened.validate(full=True)
        assert opened.to_pylist() == values.to_pylist()


def test_nulls_keep_their_places_in_chunks_of_any_length(keys):
    chunks = [[None if (length + at) % 3 else b"v" for at in range(length)] for length in [0, *range(20), 9000]]
    values, column = pyarrow.chunked_array([[b"first"] * 11, *chunks], pyarrow.binary()), keys.column(b"c")
    assert column.decrypt_all(column.encrypt_all(values)).to_pylist() == values.to_pylist()


@pytest.mark.parametrize(("width", "end"), [("i4", -1), ("i4", 4), ("i8", -1), ("i8", -100), ("i8", 2**50)])
def test_offsets_outside_the_data_are_refused(keys, width, end):
    offsets, type = numpy.array([0, 3], width), pyarrow.binary() if width == "i4" else pyarrow.large_binary()
    values = pyarrow.Array.from_buffers(type, 1, [None, pyarrow.py_buffer(offsets), pyarrow.py_buffer(b"ada")])
    offsets[1] = end
    with pytest.raises(ValueError, match="offsets do not fit"):
        keys.column(b"c").encrypt_all(values)


def test_output_past_32_bit_offsets_is_large(keys, monkeypatch):
    monkeypatch.setattr("masked_aead._arrow.LONGEST_SMALL_ARRAY", 10)
    cells = keys.column(b"c").encrypt_all(VALUES)
    opened = keys.column(b"c").decrypt_all(cells, type=pyarrow.string())
    assert (cells.type, opened.type, opened.to_pylist()) == (pyarrow.large_binary(), pyarrow.large_string(), VALUES)


def test_an_integer_row_is_the_same_at_any_width(keys):
    column = keys.column(b"c")
    for rows in [
        [-2],
        numpy.array([-2], "i1"),
        pyarrow.array([0, -2], "int32")[1:],
        pandas.Series([-2], dtype="category"),
    ]:
        [cell] = column.encrypt_all([b"x"], rows).to_pylist()
        assert {column.decrypt(cell, row) for row in [-2, numpy.int16(-2), b"\xff" * 7 + b"\xfe"]} == {b"x"}


def test_bad_input(keys):
    column = keys.column(b"c")
    for error, words, call in [
        (TypeError, "cast", lambda: column.encrypt_all([1.5])),
        (TypeError, "cast", lambda: column.encrypt_all(["a"], [1.5])),
        (TypeError, "one", lambda: column.encrypt_all("ada")),
        (TypeError, "bytes-like", lambda: column.encrypt("ada")),
        (TypeError, "no other scalar", lambda: column.encrypt(b"a", numpy.float64(7))),
        (TypeError, "pickled", lambda: pickle.dumps(column)),
        (ValueError, "null", lambda: column.encrypt_all(["a", "b"], [1, None])),
        (ValueError, "2 rows", lambda: column.encrypt_all(["a"], [1, 2])),
        (OverflowError, "64 bits", lambda: column.encrypt_all(["a"], numpy.array([1 << 63], "u8"))),
        (OverflowError, "too", lambda: column.encrypt(b"a", 1 << 63)),
    ]:
        with pytest.raises(error, match=words):
            call()


def test_a_refusal_has_the_cells_index(keys):
    column = keys.column(b"c")
    cells = column.encrypt_all(VALUES * 4000, range(20_000)).to_pylist()
    for error, bad in [(Altered, cells[0]), (Altered, b""), (WrongKeyOrContext, keys.column(b"d").encrypt(b"", 9003))]:
        with pytest.raises(error, match="cell 9003") as refusal:
            column.decrypt_all([*cells[:9003], bad, *cells[9004:]], range(20_000))
        assert refusal.value.index == 9003


def test_no_nonce_repeats_after_a_fork():
    script = """
        column = keys.column(b"c")
        column.encrypt_all([b""])
        if os.fork(): os.wait()
        print(*(cell[4:16].hex() for cell in [column.encrypt(b""), *column.encrypt_all([b""] * 99).to_pylist()]))
    """
    assert len(set(python(script).stdout.split())) == 200


@pytest.mark.parametrize("connect", [lambda: sqlite3.connect(":memory:"), duckdb.connect])
def test_a_look_up_before_during_and_after_a_rotation(connect):
    def under(*texts):
        return Keys.from_text("\n".join(texts)).deterministic_column(b"users/email")

    def ids_of(column, address):
        cells = column.candidates(address)
        query = f"select id from users where email in ({', '.join('?' * len(cells))})"
        return database.execute(query, cells).fetchall()

    database, addresses = connect(), [f"user{number}@example.com".encode() for number in range(60)]
    database.execute("create table users (id integer, email blob)")
    database.executemany(
        "insert into users values (?, ?)", list(enumerate(under(OLD).encrypt_all(addresses).to_pylist()))
    )
    assert ids_of(under(OLD), addresses[7]) == ids_of(under(OLD, NEW), addresses[7]) == [(7,)]
    both = under(NEW, OLD)
    for number, cell in database.execute("select id, email from users").fetchall():
        database.execute("update users set email = ? where id = ?", [both.rotate(cell), number])
        assert [ids_of(both, addresses[it]) for it in (7, 40)] == [[(7,)], [(40,)]]
    assert (ids_of(under(NEW), addresses[7]), ids_of(under(OLD), addresses[7])) == ([(7,)], [])


def test_a_million_rows_from_pandas_through_parquet_to_polars(keys, tmp_path):
    column, count = keys.column(b"users/email"), 1_000_000
    emails = [None if number % 97 == 0 else f"user{number}@example.com" for number in range(count)]
    frame = pandas.DataFrame({"id": range(count), "email": emails})
    frame["email"] = pandas.arrays.ArrowExtensionArray(column.encrypt_all(frame["email"], rows=frame["id"]))
    frame.to_parquet(tmp_path / "users", compression=None)
    assert b"example.com" not in (tmp_path / "users").read_bytes()
    stored = polars.read_parquet(tmp_path / "users")
    opened = column.decrypt_all(stored["email"], rows=stored["id"], type=pyarrow.string())
    assert polars.Series(opened).to_list() == emails


@pytest.mark.parametrize(
    "given",
    [
        numpy.array([b"secret\0a", b"\0b"]),
        numpy.array(["secret\0a", "\0b"]),
        polars.Series(["secret", "b"], dtype=polars.Object),
        {"secret", "b"},
        {"secret": 1, "b": 2},
        memoryview(b"xy"),
        [1, "secret"],
        ["secret", 1],
        pandas.Series([1, "secret"]),
    ],
)
def test_what_would_lose_bytes_or_order_is_refused_without_showing_it(given):
    column = Keys.from_text(OLD).column(b"")
    for call in (lambda: column.encrypt_all(given), lambda: column.encrypt_all(["a", "b"], rows=given)):
        with pytest.raises(TypeError) as raised:
            call()
        assert "secret" not in str(raised.value)
        assert raised.value.__context__ is None


def test_values_open_only_as_strings_or_bytes():
    column = Keys.from_text(OLD).column(b"")
    cells = column.encrypt_all(["secret"])
    assert column.decrypt_all(cells, type="string").to_pylist() == ["secret"]
    with pytest.raises(TypeError, match="cast them to int64"):
        column.decrypt_all(cells, type=pyarrow.int64())


@pytest.mark.parametrize("row", [True, numpy.True_, numpy.datetime64("2020-01-01"), 1.0])
def test_other_scalars_are_no_rows(row):
    with pytest.raises(TypeError):
        Keys.from_text(OLD).column(b"").encrypt(b"", row)


def test_dictionaries_may_hide_nulls_and_differ_between_chunks():
    column = Keys.from_text(OLD).column(b"")
    values = pyarrow.DictionaryArray.from_arrays([0, 1] * 100, ["a", None])
    names, indices = [str(index) for index in range(200)], pyarrow.array(range(100), pyarrow.int8())
    rows = [pyarrow.DictionaryArray.from_arrays(indices, [*part, None]) for part in (names[:100], names[100:])]
    cells = column.encrypt_all(values, rows=pyarrow.chunked_array(rows))
    assert column.decrypt_all(cells, rows=names).to_pylist() == [b"a", None] * 100
