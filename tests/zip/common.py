"""A scratch directory for each test, the program, and other people's readers."""

import os
import random
import shutil
import struct
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path

CLZIP = os.path.abspath(os.environ["CLZIP_PROGRAM"])
DEVICE = os.environ.get("CLZIP_TEST_DEVICE") or "0"
HERE = Path(__file__).resolve().parent
ZIP64_EXTRA = 0x0001
ZIP64_END = b"PK\x06\x06"

os.environ.update(CLZIP_DEVICE="cpu", TZ="UTC0", LC_ALL="C.UTF-8")
os.environ["TSAN_OPTIONS"] = os.environ.get("TSAN_OPTIONS", "") + ":atexit_sleep_ms=0"
os.environ.pop("SOURCE_DATE_EPOCH", None)


def noise(size):
    return random.Random(size).randbytes(size)


def text(size):
    lines = b"".join(b"line %d of %d\n" % (n * n % 1009, size) for n in range(size // 10 + 1))
    return lines[:size]


def extra_ids(extra):
    ids = []
    while extra:
        kind, length = struct.unpack_from("<HH", extra)
        ids.append(kind)
        extra = extra[4 + length :]
    return ids


def local_extra_ids(path, info):
    with open(path, "rb") as archive:
        archive.seek(info.header_offset + 26)
        name_length, extra_length = struct.unpack("<HH", archive.read(4))
        return extra_ids(archive.read(name_length + extra_length)[name_length:])


def has_zip64_end(path):
    with open(path, "rb") as archive:
        archive.seek(max(0, os.path.getsize(path) - 98))
        return archive.read(4) == ZIP64_END


def entries(path):
    with zipfile.ZipFile(path) as archive:
        return {info.filename: info for info in archive.infolist()}


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return {info.filename: archive.read(info) for info in archive.infolist()}


def put(name, data=b"data"):
    path = Path(os.fsdecode(name))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


class Case(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(scratch.name)

    def execute(self, *command, status=0, env=None, **options):
        if "stdin" not in options:
            options.setdefault("input", b"")
        options.setdefault("stdout", subprocess.PIPE)
        result = subprocess.run(
            command, stderr=subprocess.PIPE, env={**os.environ, **(env or {})}, **options
        )
        self.assertEqual(result.returncode, status, (command, result.stderr))
        return result

    def clzip(self, *arguments, **options):
        """Standard output of a run that must succeed in silence."""
        result = self.execute(CLZIP, *arguments, **options)
        self.assertEqual(result.stderr, b"")
        return result.stdout

    def tool(self, name, *arguments, **options):
        if not shutil.which(name):
            (self.fail if os.environ.get("CI") else self.skipTest)(f"{name} is not installed")
        return self.execute(name, *arguments, **options).stdout

    def assert_java_reads(self, path):
        listed = self.tool("java", "-XX:TieredStopAtLevel=1", HERE / "ReadZip.java", path)
        expected = "".join(f"{i.CRC} {i.file_size} {name}\n" for name, i in entries(path).items())
        self.assertTrue(listed.decode() == expected, listed[:1000])

    def assert_others_read(self, path, java=True):
        """Each of these checks every entry's CRC."""
        with self.subTest("unzip"):
            self.tool("unzip", "-tqq", path)
        with self.subTest("7-Zip"):
            self.assertNotIn(b"warning", self.tool("7z", "t", path).lower())
        with self.subTest("bsdtar"):
            self.tool("bsdtar", "-xOf", path, stdout=subprocess.DEVNULL)
        with self.subTest("bsdtar, from a pipe"):
            self.tool("bsdtar", "-xOf-", input=Path(path).read_bytes(), stdout=subprocess.DEVNULL)
        if java:
            with self.subTest("Java"):
                self.assert_java_reads(path)
