"""Writes starting inputs for the fuzzers into DIRECTORY/header and DIRECTORY/parallel."""

import gzip
import io
import random
import struct
import sys
import zipfile
import zlib
from pathlib import Path

MARKER = b"\0\0\xff\xff\0\0\0\xff\xff"
EMPTY_BLOCK = b"\0\0\0\xff\xff"
RNG = random.Random(1)
TEXT = b" ".join(RNG.choices([b"deflate", b"member", b"restart", b"of", b"the", b"\n"], k=300))


class Unseekable(io.BytesIO):
    def seek(self, *_):
        raise OSError


def zipped(file, method, zip64):
    with zipfile.ZipFile(file, "w", method) as z, z.open("name", "w", force_zip64=zip64) as entry:
        entry.write(TEXT[:60])
    return file.getvalue()


def header_seeds():
    plain = gzip.compress(TEXT[:60], mtime=1)
    head = plain[:3] + b"\x1e" + plain[4:10] + b"\x05\0XY\x01\0z" + b"name\0comment\0"
    full = head + struct.pack("<H", zlib.crc32(head) & 0xFFFF) + plain[10:]
    unchecked = head[:3] + b"\x1c" + head[4:] + plain[10:]
    yield from (plain, full, unchecked + full, plain + bytes(9), plain + b"garbage")
    yield from (zlib.compress(TEXT[:60]), b"\xfd7zXZ\0", b"x^2 + y^2\n")
    for kind in (io.BytesIO, Unseekable):
        for method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            yield from (zipped(kind(), method, zip64) for zip64 in (False, True))


def restarted(data, level, wbits, flush):
    z = zlib.compressobj(level, wbits=wbits)
    pieces = (data[at : at + 100] for at in range(0, len(data), 100))
    return b"".join(z.compress(p) + z.flush(flush) + EMPTY_BLOCK for p in pieces) + z.flush()


def parallel_seeds():
    """Pairs of the settings' low bits and the rest of the input."""
    members = b"".join(gzip.compress(TEXT[at : at + 90], mtime=0) for at in range(0, 900, 90))
    yield 0, members
    for raw, wbits in ((0, 31), (0, 15), (1, -15)):
        yield raw, restarted(TEXT, 6, wbits, zlib.Z_FULL_FLUSH)
        yield raw, restarted(TEXT, 6, wbits, zlib.Z_SYNC_FLUSH)
        yield raw, restarted((b"data" + MARKER) * 20 + members, 0, wbits, zlib.Z_FULL_FLUSH)
    # A final stored block that is just long enough to swallow a task's sentinel.
    body = bytes(30) + MARKER + TEXT[:325]
    yield 1, b"\x01" + struct.pack("<HH", len(body), len(body) ^ 0xFFFF) + body
    for settings in (2, 3, 6):
        steps = (bytes([RNG.choice([0, 1, 2, 2, 2, 3, 4]), 49]) + TEXT[:40] + MARKER for _ in TEXT)
        yield settings, b"".join(next(steps) for _ in range(16))


def write(directory, seeds):
    directory.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (directory / f"seed-{number}").write_bytes(seed)


if __name__ == "__main__":
    root = Path(sys.argv[1])
    write(root / "header", (bytes([step]) + s for s in header_seeds() for step in (0, 200)))
    variants = (0, 8, 24, 40)
    write(
        root / "parallel", (bytes([low | v]) + s for low, s in parallel_seeds() for v in variants)
    )
