"""`masked` does what the plain inner file system does, and the store never holds plaintext."""

import random
import uuid

import fsspec
import pytest
from conftest import KEY
from fsspec.tests import abstract

from masked_aead import CHUNK_LEN, Keys

SECRET = b"plaintext!"
FOLDERS = ["d", "d/e"]
FILES = ["a", "r1.csv", "r[1].csv", "d/a", "d/b", "d/e/c"]


def masked(inner):
    return fsspec.filesystem("masked", keys=lambda: Keys.from_text(KEY.hex()), fs=inner)


def some_call(rng, local):
    """A function of a file system and a root, whose result does not depend on either."""
    file, other, anything = rng.choice(FILES), rng.choice(FILES), rng.choice(FILES + FOLDERS)
    # A pattern as the source would make the target a folder, which some stores allow beside a file of that name.
    source = file.replace("[1]", "1")
    folder, mode = rng.choice(FOLDERS), rng.choice(["overwrite", "create"])
    data = (SECRET * 9999)[: rng.choice([0, 10, 999, CHUNK_LEN, 40_000])]
    start, end = sorted(rng.randrange(45_000) for _ in range(2))
    back, pattern = rng.randrange(1, 10), rng.choice(["*", "d/*", "**", "r?.csv"])

    def write(fs, root):
        with fs.open(f"{root}/{file}", "wb") as opened:
            return opened.write(data)

    def read(fs, root):
        with fs.open(f"{root}/{file}") as opened:
            return opened.readline(), opened.seek(start), opened.read(end - start), opened.seek(0, 2)

    def put(fs, root):
        local.write_bytes(data)
        fs.put_file(str(local), f"{root}/{file}")

    def get(fs, root):
        fs.get_file(f"{root}/{file}", str(local))
        return local.read_bytes()

    def ranged(fs, root):
        # Stores differ among themselves on a range that is empty or starts past the end.
        size = fs.size(f"{root}/{file}")
        return size > start and fs.cat_file(f"{root}/{file}", start=start, end=end + 1), size and fs.tail(
            f"{root}/{file}", back
        )

    def sizes(entries):
        return sorted((it["name"], it["size"] if it["type"] == "file" else "folder") for it in entries)

    def unanswered(change):
        return lambda fs, root: change(fs, root) and None

    changes = [
        write,
        put,
        lambda fs, root: fs.pipe_file(f"{root}/{file}", data, mode=mode),
        lambda fs, root: fs.pipe({f"{root}/{file}": data, f"{root}/{other}": SECRET}),
        lambda fs, root: fs.write_text(f"{root}/{file}", data.decode()),
        lambda fs, root: fs.touch(f"{root}/{file}"),
        lambda fs, root: fs.makedirs(f"{root}/{folder}", exist_ok=True),
        lambda fs, root: fs.mv(f"{root}/{source}", f"{root}/{other}"),
        lambda fs, root: fs.copy(f"{root}/{source}", f"{root}/{other}"),
        lambda fs, root: fs.rm(f"{root}/{anything}", recursive=True),
    ]
    questions = [
        read,
        get,
        ranged,
        lambda fs, root: fs.cat_file(f"{root}/{file}"),
        lambda fs, root: fs.head(f"{root}/{file}", start),
        lambda fs, root: sizes([fs.info(f"{root}/{anything}")]),
        lambda fs, root: [ask(f"{root}/{anything}") for ask in (fs.exists, fs.isfile, fs.isdir)],
        lambda fs, root: sizes(fs.ls(f"{root}/{folder}", detail=True)),
        lambda fs, root: sizes(fs.find(root, detail=True).values()),
        lambda fs, root: fs.glob(f"{root}/{pattern}"),
        lambda fs, root: [(top, sorted(below), sorted(files)) for top, below, files in fs.walk(root)],
        lambda fs, root: fs.du(root),
    ]
    return unanswered(rng.choice(changes)) if rng.random() < 0.5 else rng.choice(questions)


def outcome(call, fs, root):
    try:
        return repr(call(fs, root) or None).replace(root, "")
    except (OSError, ValueError) as error:
        # s3fs does not know MinIO's word for a name that is taken.
        return FileExistsError if "pre-conditions" in str(error) else type(error)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("cache", [None, "simplecache", "filecache", "blockcache"])
@pytest.mark.parametrize("protocol", ["file", "memory", "s3"])
def test_random_calls(protocol, cache, seed, tmp_path, request):
    store = fsspec.filesystem(protocol, **(request.getfixturevalue("s3") if protocol == "s3" else {}))
    inner = fsspec.filesystem(cache, fs=store, cache_storage=str(tmp_path / "cache")) if cache else store
    top = f"bucket/{uuid.uuid4().hex}" if protocol == "s3" else str(tmp_path)
    fs, ours, theirs = masked(inner), f"{top}/ours", f"{top}/theirs"
    for root in [ours, theirs]:
        store.makedirs(root, exist_ok=True)

    rng = random.Random(f"{cache} {seed}")
    for step in range(60 if protocol == "s3" else 200):
        call = some_call(rng, tmp_path / "local")
        # Which folders s3fs finds depends on what it has listed before.
        store.invalidate_cache()
        assert outcome(call, fs, ours) == outcome(call, store, theirs), step
        held = [store.cat_file(name) for name in store.find(ours)] + [
            it.read_bytes() for it in tmp_path.glob("cache/*")
        ]
        assert not any(SECRET in contents for contents in held), step
        # With us or without, a cache does not notice a move or a removal.
        if cache and (tmp_path / "cache").exists():
            inner.clear_cache()


def test_a_range_is_a_slice():
    fs, data = masked(fsspec.filesystem("memory")), SECRET * 4000
    fs.pipe_file("sliced", data)
    places = [None, 0, 5, -5, 39_999, 40_000, 50_000, -50_000]
    for start in places:
        assert [fs.cat_file("sliced", start, end) for end in places] == [data[start:end] for end in places]


class TestFsspecsOwn(
    abstract.AbstractFixtures,
    abstract.AbstractCopyTests,
    abstract.AbstractGetTests,
    abstract.AbstractOpenTests,
    abstract.AbstractPipeTests,
    abstract.AbstractPutTests,
):
    @pytest.fixture(params=["file", "memory"])
    def fs(self, request):
        return masked(fsspec.filesystem(request.param, **({"auto_mkdir": True} if request.param == "file" else {})))

    @pytest.fixture
    def fs_path(self, tmp_path):
        return str(tmp_path / "store")

    @pytest.fixture
    def fs_sanitize_path(self, fs):
        return fs._strip_protocol
