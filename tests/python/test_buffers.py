"""compress, compress_many and decompress, judged by the standard library."""

import array
import gzip
import importlib.metadata
import importlib.resources
import mmap
import pickle
import time
import zlib

import numpy as np
import pytest

import clzip

WBITS = {"gzip": 31, "zlib": 15, "raw": -15}


@pytest.mark.parametrize("format", WBITS)
def test_zlib_reads_every_level(text, format):
    sizes = []
    for level in range(clzip.MAX_LEVEL + 1):
        packed = clzip.compress(text, level, format=format)
        assert zlib.decompress(packed, WBITS[format]) == text
        sizes.append(len(packed))
    assert sizes[0] > len(text) > sizes[1] > sizes[6] > sizes[-1]


@pytest.mark.parametrize("format", [*WBITS, "bgzf"])
def test_round_trip(large, format):
    for data in (b"", b"x", large, bytes(5_000_000)):
        assert clzip.decompress(clzip.compress(data, format=format), format=format) == data


def test_defaults(text):
    packed = clzip.compress(text)
    assert packed == clzip.compress(text, 6) == clzip.compress(text, compresslevel=-1)
    assert packed[:8] == b"\x1f\x8b\x08\0\0\0\0\0"


def test_bgzf(large):
    packed = clzip.compress(large, format="bgzf")
    assert packed[12:14] == b"BC"
    assert gzip.decompress(packed) == large


def test_mtime():
    assert clzip.compress(b"", mtime=0x01020304)[4:8] == b"\4\3\2\1"
    before = int(time.time())
    assert before <= int.from_bytes(clzip.compress(b"", mtime=None)[4:8], "little") <= time.time()


def test_reads_what_the_standard_library_writes(text, large):
    assert clzip.decompress(zlib.compress(large)) == large
    assert clzip.decompress(gzip.compress(large) + gzip.compress(text) + bytes(9)) == large + text
    assert clzip.decompress(gzip.compress(bytes(10**7)) + gzip.compress(b"")) == bytes(10**7)
    assert clzip.decompress(b"") == gzip.decompress(b"")


@pytest.mark.parametrize("format", ["zlib", "raw"])
def test_dictionary(text, format):
    packed = clzip.compress(text[:2000], format=format, zdict=bytearray(text))
    assert len(packed) < 100
    assert zlib.decompressobj(WBITS[format], zdict=text).decompress(packed) == text[:2000]
    assert clzip.decompress(packed, format=format, zdict=text) == text[:2000]
    with pytest.raises(clzip.BadGzipFile):
        clzip.decompress(packed, format=format)


def test_settings_do_not_leak_into_the_next_call(text):
    expected = clzip.compress(text)
    clzip.compress(text, 1, format="zlib", zdict=text, mtime=5, threads=1, device="cpu")
    assert clzip.compress(text) == expected


GRID = np.arange(6000, dtype=">f8").reshape(60, 100)
BUFFERS = {
    "bytearray": bytearray(b"abc" * 99),
    "array": array.array("i", range(999)),
    "strided view": memoryview(b"abcdef" * 99)[::2],
    "mmap": mmap.mmap(-1, 5000),
    "grid": GRID,
    "transposed": GRID.T,
    "columns": GRID[:, ::3],
    "no rows": GRID[:0],
    "records": np.ones(50, dtype="i4,f8"),
    "dates": np.arange(999).astype("datetime64[s]"),
}


@pytest.mark.parametrize("kind", BUFFERS)
def test_any_buffer(kind):
    data = BUFFERS[kind]
    expected = data.tobytes() if hasattr(data, "tobytes") else bytes(data)
    assert gzip.decompress(clzip.compress(data)) == expected
    assert gzip.decompress(clzip.compress_many([data])[0]) == expected
    compressor = clzip.compressobj()
    assert zlib.decompress(compressor.compress(data) + compressor.flush()) == expected


def test_many_equals_one_by_one(text, large):
    pages = [b"", large, *(text[:size] for size in range(1, 9000, 97))]
    expected = [clzip.compress(page, 3, format="zlib") for page in pages]
    assert clzip.compress_many(iter(pages), 3, format="zlib") == expected
    assert clzip.compress_many([]) == []


def test_buffers_are_released():
    data = bytearray(b"abc")
    clzip.compress(data)
    clzip.compress_many([data])
    with pytest.raises(TypeError):
        clzip.compress_many([data, "text"])
    with pytest.raises(clzip.error):
        clzip.decompress(data)
    data += b"d"  # BufferError while anything still holds it
    assert data == b"abcd"


def test_device_gives_the_same_bytes(large, device):
    expected = clzip.compress(large, device="cpu", threads=1)
    assert clzip.compress(large, device=device) == expected
    assert clzip.compress_many([large, large], device=device) == [expected] * 2


def test_missing_device(text):
    found = clzip.devices()
    assert found[0].name and found[0].memory_bytes > 0
    with pytest.raises(clzip.DeviceError):
        clzip.compress(text, device=len(found))


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"compresslevel": 13}, "level"),
        ({"compresslevel": -2}, "level"),
        ({"compresslevel": 2**64 + 1}, "level"),
        ({"format": "xz"}, "format"),
        ({"threads": -1}, "threads"),
        ({"mtime": 2**32}, "mtime"),
        ({"device": "tpu"}, "device"),
        ({"zdict": b"abc"}, "zdict"),
    ],
)
def test_bad_arguments_are_named(options, named):
    with pytest.raises(ValueError, match=named) as caught:
        clzip.compress(b"data", **options)
    assert isinstance(caught.value, zlib.error)


@pytest.mark.parametrize("data", ["text", 5, None])
def test_not_a_buffer(data):
    with pytest.raises(TypeError, match="bytes-like"):
        clzip.compress(data)


DAMAGE = {
    "cut short": lambda packed: packed[:-100],
    "no trailer": lambda packed: packed[:-8],
    "checksum": lambda packed: packed[:-8] + bytes(4) + packed[-4:],
    "length": lambda packed: packed[:-4] + b"\xff" * 4,
    "block type": lambda packed: packed[:10] + b"\x07" + packed[11:],
    "garbage after": lambda packed: packed + b"garbage",
    "not gzip": lambda packed: b"plain text, and nothing else",
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_handlers_for_gzip_catch_our_errors(text, damage):
    packed = DAMAGE[damage](gzip.compress(text))
    with pytest.raises((OSError, EOFError, zlib.error)) as theirs:
        gzip.decompress(packed)
    with pytest.raises(theirs.type) as ours:
        clzip.decompress(packed)
    assert isinstance(ours.value, clzip.error)
    copy = pickle.loads(pickle.dumps(ours.value))
    assert type(copy) is ours.type
    assert str(copy) == str(ours.value) != ""


def test_package():
    assert clzip.__version__ == importlib.metadata.version("clzip")
    files = {file.name for file in importlib.resources.files("clzip").iterdir()}
    assert {"py.typed", "_native.pyi"} <= files
