"""open, judged by gzip.open."""

import gzip
import io
import os
import tarfile
import zlib

import numpy as np
import pytest

import clzip


@pytest.fixture
def path(tmp_path):
    return tmp_path / "file.gz"


@pytest.mark.parametrize("spell", [str, os.fsencode, lambda path: path])
def test_write_append_read(path, text, large, spell):
    with clzip.open(spell(path), "w") as file:
        assert file.write(large) == file.tell() == len(large)
    assert path.read_bytes() == clzip.compress(large)
    with clzip.open(spell(path), "ab") as file:
        file.writelines(text.splitlines(keepends=True))
    assert gzip.decompress(path.read_bytes()) == large + text
    with clzip.open(spell(path)) as file:
        assert file.read() == large + text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_text(path, encoding):
    with clzip.open(path, "wt", encoding=encoding, newline="\r\n") as file:
        file.write("naïve\n日本語\n")
    with gzip.open(path, "rt", encoding=encoding, newline="") as file:
        assert file.read() == "naïve\r\n日本語\r\n"
    with clzip.open(path, "rt", encoding=encoding) as file:
        assert list(file) == ["naïve\n", "日本語\n"]


@pytest.mark.parametrize("format", ["zlib", "raw", "bgzf"])
def test_other_formats(path, large, format):
    with clzip.open(path, "wb", 2, format=format) as file:
        file.write(large)
    assert path.read_bytes() == clzip.compress(large, 2, format=format)
    with clzip.open(path, format=format) as file:
        assert file.read() == large


def test_empty(path):
    path.touch()
    with clzip.open(path) as file:
        assert file.read() == b""
    clzip.open(path, "wb").close()
    assert zlib.decompress(path.read_bytes(), 31) == b""


def test_exclusive(path):
    clzip.open(path, "x").close()
    with pytest.raises(FileExistsError):
        clzip.open(path, "xb")


@pytest.mark.parametrize(
    "options",
    [
        {"mode": "wb", "compresslevel": 99},
        {"mode": "wb", "device": "tpu"},
        {"mode": "wb", "device": 99},
        {"mode": "wb", "encoding": "utf-8"},
        {"mode": "wt", "encoding": "no such"},
        {"mode": "wt", "newline": "x"},
        {"mode": "wbt"},
        {"mode": "w+"},
        {"mode": "ab", "format": "zlib"},
    ],
)
def test_a_mistake_does_not_empty_the_file(path, options):
    path.write_bytes(b"precious")
    with pytest.raises((ValueError, LookupError, clzip.DeviceError)):
        clzip.open(path, **options)
    assert path.read_bytes() == b"precious"


def test_file_objects_stay_open_and_need_not_start_at_zero(text):
    inner = io.BytesIO()
    inner.write(b"prefix")
    with clzip.open(inner, "wb") as file:
        file.write(text)
    inner.seek(6)
    with clzip.open(inner) as file:
        assert file.read() == text
        file.seek(0)
        assert file.read() == text
    assert not inner.closed


def test_seeking_while_reading(path, large):
    path.write_bytes(gzip.compress(large, 1))
    moves = [(900_000, 0), (5, 0), (300_000, 1), (-200_000, 1), (-7, 2), (10**9, 0), (0, 0)]
    with clzip.open(path) as ours, gzip.open(path) as theirs:
        for move in moves:
            assert ours.seek(*move) == theirs.seek(*move)
            assert ours.read(50) == theirs.read(50)
            assert ours.readline() == theirs.readline()
            assert ours.tell() == theirs.tell()


def test_seeking_while_writing(path):
    with clzip.open(path, "wb") as file:
        file.seek(3)
        file.write(b"x")
        with pytest.raises(OSError, match="forwards"):
            file.seek(0)
    assert gzip.decompress(path.read_bytes()) == b"\0\0\0x"


def test_flushed_lines_cross_a_pipe():
    out, into = os.pipe()
    with open(out, "rb") as source, open(into, "wb") as sink:
        reader, writer = clzip.open(source), clzip.open(sink, "wb")
        for line in (b"first\n", b"second\n"):
            writer.write(line)
            writer.flush()
            assert reader.readline() == line
        writer.close()


class Trickle(io.RawIOBase):
    """Moves at most seven bytes a call."""

    def __init__(self, data=b""):
        self.inner = io.BytesIO(data)

    def read(self, size):
        return self.inner.read(min(size, 7))

    def write(self, data):
        return self.inner.write(data[:7])


def test_short_reads_and_writes(text):
    sink = Trickle()
    with clzip.open(sink, "wb") as file:
        file.write(text)
    with clzip.open(Trickle(sink.inner.getvalue() * 2)) as file:
        assert file.read() == text * 2


def test_data_before_the_damage_is_delivered_and_the_error_stays(text):
    with clzip.open(io.BytesIO(gzip.compress(text) + b"garbage")) as file:
        assert file.read(len(text)) == text
        for _ in range(2):
            with pytest.raises(gzip.BadGzipFile):
                file.read()


def test_truncated(text):
    with clzip.open(io.BytesIO(gzip.compress(text)[:-1])) as file, pytest.raises(EOFError):
        file.read()


@pytest.mark.parametrize("repeats", [0, 20])
@pytest.mark.parametrize("mode", ["wb", "wt"])
def test_a_full_disk_is_reported_as_such(large, mode, repeats):
    data = large * repeats if mode == "wb" else large.hex() * repeats
    with pytest.raises(OSError, match="No space"), clzip.open("/dev/full", mode, 1) as file:
        file.write(data)
    assert file.closed


def test_closed(path):
    file = clzip.open(path, "wb")
    file.close()
    file.close()
    for call in (lambda: file.write(b"x"), file.flush):
        with pytest.raises(ValueError, match="closed"):
            call()


def test_a_forgotten_file_is_completed(path, text):
    clzip.open(path, "wb").write(text)
    assert gzip.decompress(path.read_bytes()) == text


def test_under_tarfile(path, text):
    member = tarfile.TarInfo("essay")
    member.size = len(text)
    with clzip.open(path, "wb") as file, tarfile.open(fileobj=file, mode="w") as archive:
        archive.addfile(member, io.BytesIO(text))
    with clzip.open(path) as file, tarfile.open(fileobj=file) as archive:
        assert archive.extractfile("essay").read() == text


def test_under_numpy(path):
    with clzip.open(path, "wb") as file:
        np.save(file, np.arange(100_000))
    with clzip.open(path) as file:
        assert np.array_equal(np.load(file), np.arange(100_000))
