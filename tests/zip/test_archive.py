"""`clzip --zip -o`, as other programs see its archives."""

import os
import shutil
import stat
import subprocess
import unittest
import zipfile
from pathlib import Path

from common import (
    CLZIP,
    DEVICE,
    ZIP64_EXTRA,
    Case,
    contents,
    entries,
    extra_ids,
    has_zip64_end,
    local_extra_ids,
    noise,
    put,
    text,
)

MIB = 1 << 20
UTF8_FLAG = 1 << 11
MTIME = 1_600_000_001  # 2020-09-13 12:26:41 UTC: odd, which the DOS time cannot hold


def make_tree():
    for name, data in {
        "empty": b"",
        "one": b"1",
        "text": text(300_000),
        "text.d/spans batches": text(MIB + 1),
        "noise": noise(70_000),
        "large noise": noise(5 * MIB),
        "naïve/日本語 🙂.txt": text(100),
        **{f"many/{n % 7}/{n}": text(n * 9) for n in range(300)},
    }.items():
        put(f"t/{name}", data)
    put("t/run", b"#!/bin/sh\n").chmod(0o751)
    put("t/read-only").chmod(0o400)
    Path("t/hollow").mkdir(0o700)
    Path("t/link").symlink_to("text.d")
    Path("t/dangling").symlink_to("a" * 200)
    for path in [Path("t"), *Path("t").rglob("*")]:
        os.utime(path, (MTIME, MTIME), follow_symlinks=False)


def snapshot(root):
    found = {}
    for path in root.rglob("*"):
        info = path.lstat()
        if path.is_symlink():
            found[path.relative_to(root)] = os.readlink(path)
        else:
            data = path.is_file() and path.read_bytes()
            found[path.relative_to(root)] = (info.st_mode, info.st_mtime, data)
    return found


class ArchiveCase(Case):
    def zip(self, *arguments, **options):
        Path("a.zip").unlink(missing_ok=True)
        self.clzip("--zip", "-o", "a.zip", *arguments, **options)
        return entries("a.zip")

    def complaint(self, *arguments, status=1, **options):
        result = self.execute(CLZIP, "--zip", "-o", "a.zip", *arguments, status=status, **options)
        return result.stderr.decode()


class Readers(ArchiveCase):
    def test_every_reader_takes_a_tree_and_a_pipe_gets_the_same_bytes(self):
        make_tree()
        before = snapshot(Path("t"))
        found = self.zip("-1", "t")
        self.assertEqual(snapshot(Path("t")), before)
        self.assertEqual(list(found), sorted(found, key=str.encode))
        self.assertEqual(len(found), len(before) + 1)
        self.assertEqual(contents("a.zip")["t/link"], b"text.d")
        self.assert_others_read("a.zip")
        piped = self.clzip("--zip", "-1", "-p1", "-o", "-", "t")
        self.assertTrue(piped == Path("a.zip").read_bytes())
        self.assertFalse(has_zip64_end("a.zip"))
        for info in found.values():
            self.assertLessEqual(info.extract_version, 20)
            self.assertNotIn(ZIP64_EXTRA, extra_ids(info.extra) + local_extra_ids("a.zip", info))

    def test_extraction_restores_modes_times_and_links_in_any_time_zone(self):
        make_tree()
        self.zip("-0", "t", env={"TZ": "JST-9"})
        for tool, *options in (
            ("unzip", "-q", "a.zip", "-d"),
            ("bsdtar", "-xpf", "a.zip", "-C"),
        ):
            with self.subTest(tool):
                os.mkdir(tool)
                self.tool(tool, *options, tool)
                self.assertTrue(snapshot(Path(tool, "t")) == snapshot(Path("t")))

    def test_what_does_not_shrink_is_stored_up_to_4_mib(self):
        files = {"at": noise(4 * MIB), "over": noise(4 * MIB + 1), "text": text(99), "tiny": b"ab"}
        for name, data in files.items():
            put(name, data)
        found = self.zip("-1", *files)
        self.assertEqual([info.compress_type for info in found.values()], [0, 8, 8, 0])
        self.assertEqual(found["at"].flag_bits, 0)
        self.assertTrue(contents("a.zip") == files)
        self.assertEqual(self.zip("-0", "text")["text"].compress_type, 0)

    def test_standard_input_needs_zip64_only_if_its_size_is_unknown_at_the_header(self):
        for data, zip64 in ((b"", False), (text(MIB), False), (noise(5 * MIB), True)):
            info = self.zip("-0", "-", input=data)["-"]
            self.assertTrue(contents("a.zip") == {"-": data})
            self.assertEqual(info.external_attr >> 16, stat.S_IFREG | 0o644)
            self.assertEqual(ZIP64_EXTRA in local_extra_ids("a.zip", info), zip64)
            self.assertTrue(self.clzip("-dc", "a.zip") == data)
        self.assert_others_read("a.zip", java=False)
        with put("file", data).open("rb") as file:
            info = self.zip("-0", "-", stdin=file)["-"]
        self.assertNotIn(ZIP64_EXTRA, local_extra_ids("a.zip", info))

    def test_decompressing_many_entries_points_to_unzip(self):
        self.zip(put("b"), put("c"))
        result = subprocess.run([CLZIP, "-d", "a.zip"], capture_output=True)
        self.assertNotEqual(result.returncode, 0)
        self.assertIn(b"unzip", result.stderr)
        self.assertEqual(list(entries("a.zip")), ["b", "c"])
        self.assertFalse(Path("a").exists())


class Names(ArchiveCase):
    def test_names_are_relative_and_never_climb(self):
        put("d/e/..f")
        inside = str(Path.cwd())[1:]
        for path, names in {
            "./d//e/./": ["d/e/", "d/e/..f"],
            "d/e/../e/..f": ["e/..f"],
            "d/e/..": ["e/", "e/..f"],
            ".": ["d/", "d/e/", "d/e/..f"],
            f"/{inside}/d/e/..f": [f"{inside}/d/e/..f"],
        }.items():
            self.assertEqual(list(self.zip(path)), names)

    def test_a_file_called_dash_is_not_standard_input(self):
        put("-", b"file")
        self.zip(".", input=b"pipe")
        self.assertEqual(contents("a.zip"), {"-": b"file"})

    def test_only_valid_utf8_is_marked_as_such(self):
        valid = ["é", "\u0800", "\ud7ff", "\ue000", "\U00010000", "\U0010ffff"]
        invalid = [b"\xe9", b"\x80", b"\xc0\xaf", b"\xe0\x9f\xbf", b"\xed\xa0\x80", b"\xe2\x82"]
        invalid += [b"\xf4\x90\x80\x80", b"\xf0\x8f\xbf\xbf", b"\xc3(", b"\xf8\x88\x80\x80\x80"]
        for name in [*(name.encode() for name in valid), *invalid, b"ascii"]:
            put(name)
        found = self.zip(".")
        self.assertEqual([name for name in found if found[name].flag_bits & UTF8_FLAG], valid)
        others = {name.encode("cp437") for name in found if name not in valid}
        self.assertEqual(others, {*invalid, b"ascii"})

    def test_a_file_named_twice_is_stored_once(self):
        put("d/f")
        self.assertEqual(list(self.zip("d/f", "d", "./d/", "d/f")), ["d/", "d/f"])

    def test_the_first_of_two_files_with_one_name_is_kept(self):
        put("f", b"first")
        put("d/f", b"second")
        os.mkdir("d/e")
        self.assertIn("d/e/../f: left out", self.complaint("f", "d/e/../f"))
        self.assertEqual(contents("a.zip"), {"f": b"first"})

    def test_a_link_does_not_shadow_a_directory(self):
        put("d/f")
        put("l.txt")
        os.symlink("d", "l")
        self.assertIn("l: left out", self.complaint("l", "l.txt", "l/f"))
        self.assertEqual(list(entries("a.zip")), ["l.txt", "l/f"])

    def test_excludes(self):
        for name in ("d/a.c", "d/a.o", "d/.git/head", "d/s/b.o", "d/s/d/a.c"):
            put(name)
        everything = set(self.zip("d"))
        git = {"d/.git/", "d/.git/head"}
        below_s = {"d/s/", "d/s/b.o", "d/s/d/", "d/s/d/a.c"}
        for globs, gone in {
            ("*.o",): {"d/a.o", "d/s/b.o"},
            (".git",): git,
            ("*/.git/*", "[b]*"): {*git, "d/s/b.o"},
            ("d/s/",): below_s,
            ("d/s/*",): below_s,
            ("d/a.c",): {"d/a.c", "d/s/d/a.c"},
            ("./d/a.c",): {"d/a.c"},
            ("git", "a.c/"): set(),
        }.items():
            options = [word for glob in globs for word in ("-x", glob)]
            self.assertEqual(everything - set(self.zip(*options, "d")), gone, globs)


class Times(ArchiveCase):
    def test_the_dos_time_is_local_and_held_to_its_range(self):
        for mtime, expected in {
            MTIME: (2020, 9, 13, 21, 26, 40),
            0: (1980, 1, 1, 0, 0, 0),
            -86400: (1980, 1, 1, 0, 0, 0),
        }.items():
            os.utime(put("f"), (mtime, mtime))
            self.assertEqual(self.zip("f", env={"TZ": "JST-9"})["f"].date_time, expected)

    def test_source_date_epoch_gives_one_archive_in_every_zone(self):
        archives = set()
        for zone, age in (("JST-9", 5), ("EST5", 99_999)):
            os.utime(put("d/old"), (MTIME - 3600, MTIME - 3600))
            os.utime(put("d/new"), (MTIME + age, MTIME + age))
            found = self.zip("d", "-", env={"TZ": zone, "SOURCE_DATE_EPOCH": str(MTIME)})
            archives.add(Path("a.zip").read_bytes())
        self.assertEqual(len(archives), 1)
        hours = {name: info.date_time[3] for name, info in found.items()}
        self.assertEqual(hours, {"-": 12, "d/": 12, "d/new": 12, "d/old": 11})

    def test_a_malformed_source_date_epoch_is_refused(self):
        for value in ("yesterday", "-1", "1.5", "9" * 30):
            said = self.complaint(put("f"), env={"SOURCE_DATE_EPOCH": value})
            self.assertIn("SOURCE_DATE_EPOCH", said)
            self.assertEqual(os.listdir(), ["f"])


class Trouble(ArchiveCase):
    def test_the_archive_never_includes_itself(self):
        put("f")
        self.assertEqual(list(self.zip(".")), ["f"])
        os.link("a.zip", "backup")
        for paths in (["."], ["a.zip", "backup", "f"]):
            self.clzip("--zip", "-f", "-o", "a.zip", *paths)
            self.assertEqual(list(entries("a.zip")), ["backup", "f"])
        with open("a.zip", "wb") as output:
            self.clzip("--zip", "-o", "-", ".", stdout=output)
        self.assertEqual(list(entries("a.zip")), ["backup", "f"])

    def test_an_input_is_not_replaced_by_the_archive(self):
        put("a.zip", b"precious")
        self.assertIn("a.zip", self.complaint("-f", "a.zip", put("f")))
        self.assertEqual(Path("a.zip").read_bytes(), b"precious")

    def test_no_archive_is_made_of_nothing(self):
        self.assertIn("nothing to archive", self.complaint("missing"))
        self.assertEqual(os.listdir(), [])

    def test_missing_and_failing_files_are_named_and_the_rest_is_kept(self):
        said = self.complaint("missing", "/proc/self/mem", "/proc/version", put("f"))
        self.assertIn("missing: No such file", said)
        self.assertIn("/proc/self/mem: ", said)
        version = Path("/proc/version").read_bytes()  # its size is listed as 0
        self.assertEqual(contents("a.zip"), {"f": b"data", "proc/version": version})

    def test_forbidden_files_and_directories_are_named(self):
        put("d/open")
        put("d/shut").chmod(0)
        put("d/vault/f").parent.chmod(0)
        os.chmod(".", 0o777)
        user = 65534 if os.geteuid() == 0 else None
        shutil.copy(CLZIP, "program")  # the build may be out of that user's reach
        env = {"TSAN_OPTIONS": os.environ["TSAN_OPTIONS"] + ":suppressions=''"}  # and so may these
        result = self.execute("./program", "--zip", "-o", "-", "d", status=1, user=user, env=env)
        self.assertIn(b"d/shut: Permission denied", result.stderr)
        self.assertIn(b"d/vault: Permission denied", result.stderr)
        found = entries(put("a.zip", result.stdout))
        self.assertEqual(list(found), ["d/", "d/open", "d/vault/"])

    def test_special_files_are_skipped_with_a_warning(self):
        put("d/f")
        os.mkfifo("d/fifo")
        self.assertIn("d/fifo", self.complaint("d", status=2))
        self.assertEqual(list(entries("a.zip")), ["d/", "d/f"])

    def test_files_that_vanish_after_the_walk_are_named(self):
        gone, swapped = put("gone", bytes(2 * MIB)), put("swapped", bytes(2 * MIB))
        command = [CLZIP, "--zip", "-0", "-p1", "-o", "a.zip", "-", gone, swapped, put("z")]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as child:
            child.stdin.write(bytes(4 * MIB))  # more than a pipe holds, so the walk is over
            gone.unlink()
            swapped.unlink()
            os.mkfifo(swapped)
            said = child.communicate()[1]
        self.assertEqual(child.returncode, 1)
        self.assertIn(b"gone: No such file", said)
        self.assertIn(b"swapped: no longer a regular file", said)
        self.assertEqual(list(contents("a.zip")), ["-", "z"])

    def test_a_full_disk_is_reported_once(self):
        for n in range(20):
            put(f"d/{n}", noise(300_000 + n))
        with open("/dev/full", "wb") as full:
            result = self.execute(CLZIP, "--zip", "-0", "-o", "-", "d", stdout=full, status=1)
        self.assertEqual(result.stderr.count(b"No space left"), 1, result.stderr)


class Engines(ArchiveCase):
    def test_a_device_gives_the_same_archive(self):
        make_tree()
        Path("t/large noise").unlink()
        for level in ("-6", "-9"):
            on_cpu = self.clzip("--zip", level, "-o", "-", "t")
            on_device = self.clzip("--zip", level, "--device", DEVICE, "-o", "-", "t")
            self.assertTrue(on_cpu == on_device, level)
        with zipfile.ZipFile(put("a.zip", on_device)) as archive:
            self.assertIsNone(archive.testzip())


if __name__ == "__main__":
    unittest.main()
