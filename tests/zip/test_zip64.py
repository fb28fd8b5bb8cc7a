"""Each limit of the plain zip format, from both sides. Inputs and archives are sparse files."""

import os
import subprocess
import unittest
import zipfile

from common import (
    CLZIP,
    ZIP64_EXTRA,
    Case,
    entries,
    extra_ids,
    has_zip64_end,
    local_extra_ids,
    noise,
    put,
)

GIB4 = 1 << 32
PAGE = 4096


class Zip64(Case):
    def test_more_than_65535_entries(self):
        os.mkdir("d")
        for n in range(65535):
            os.link(put(f"f{n % 2}") if n < 2 else f"f{n % 2}", f"d/{n}")
        self.clzip("--zip", "-o", "plain.zip", "-x", "0", "d")
        self.assertEqual(len(entries("plain.zip")), 65535)
        self.assertFalse(has_zip64_end("plain.zip"))
        with self.subTest("unzip"):
            self.tool("unzip", "-tqq", "plain.zip")
        self.clzip("--zip", "-o", "a.zip", "d")
        self.assertEqual(len(entries("a.zip")), 65536)
        self.assertTrue(has_zip64_end("a.zip"))
        self.assert_others_read("a.zip")

    def zip_sparsely(self, *arguments):
        """Level 0 keeps the zeros, and they become holes again."""
        zeros = bytes(PAGE)
        command = [CLZIP, "--zip", "-0", "-o", "-", *arguments]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as child, open("a.zip", "wb") as out:
            size = 0
            while piece := child.stdout.read(64 * PAGE):
                for at in range(0, len(piece), PAGE):
                    if not piece.startswith(zeros, at):
                        os.pwrite(out.fileno(), piece[at : at + PAGE], size + at)
                size += len(piece)
        self.assertEqual(child.returncode, 0)

    def test_sizes_and_offsets_past_4_gib(self):
        os.truncate(put("huge"), GIB4 + 1)
        later = {"later": b"small", "long": noise(5 << 20)}
        self.zip_sparsely(put("early"), "huge", *(put(name, data) for name, data in later.items()))
        found = entries("a.zip")
        self.assertEqual(found["huge"].file_size, GIB4 + 1)
        self.assertGreater(found["later"].header_offset, GIB4)
        self.assertTrue(has_zip64_end("a.zip"))
        central = [ZIP64_EXTRA in extra_ids(info.extra) for info in found.values()]
        local = [ZIP64_EXTRA in local_extra_ids("a.zip", info) for info in found.values()]
        self.assertEqual((central, local), ([False, True, True, True], [False, True, False, False]))
        with zipfile.ZipFile("a.zip") as archive:
            self.assertTrue({name: archive.read(name) for name in later} == later)
        for tool, *options in (("unzip", "-p"), ("7z", "x", "-so"), ("bsdtar", "-xOf")):
            with self.subTest(tool):
                self.assertTrue(
                    self.tool(tool, *options, "a.zip", *later) == b"".join(later.values())
                )
        self.assert_java_reads("a.zip")


if __name__ == "__main__":
    unittest.main()
