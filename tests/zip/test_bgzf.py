"""BGZF between clzip and htslib's bgzip and tabix, in both directions."""

import gzip
import sys
import unittest
from pathlib import Path

from common import DEVICE, HERE, Case, noise, put, text

sys.path.insert(0, str(HERE.parents[1] / "tools" / "benchmark"))

import genomics

BLOCK = 65280


class Htslib(Case):
    def test_each_reads_the_other(self):
        for data in (b"", b"x", text(BLOCK), text(BLOCK + 1), noise(3 * BLOCK), text(700_000)):
            ours = self.clzip("--bgzf", input=data)
            theirs = self.tool("bgzip", input=data)
            self.assertEqual((ours[:16], ours[-28:]), (theirs[:16], theirs[-28:]))
            self.assertTrue(gzip.decompress(ours) == data)
            self.assertTrue(self.tool("bgzip", "-d", input=ours) == data)
            self.assertTrue(self.clzip("-d", input=theirs) == data)

    def test_the_index_is_what_bgzip_makes_of_the_file(self):
        for data in (text(10), text(2 * BLOCK), text(200_000) + noise(200_000)):
            self.clzip("-f", "--bgzf", "--index", put("a", data))
            self.tool("bgzip", "--reindex", "-I", "theirs", "a.gz")
            self.assertEqual(Path("a.gz.gzi").read_bytes(), Path("theirs").read_bytes())

    def test_ranges_through_either_index(self):
        data = text(300_000) + noise(100_000)
        self.clzip("--bgzf", "--index", put("ours", data))
        self.tool("bgzip", "--index", put("theirs", data))
        inside = [(0, 1), (BLOCK - 1, 2), (BLOCK, BLOCK), (99, 350_000), (len(data) - 1, 1)]
        for offset, size in inside:
            got = self.tool("bgzip", "-b", str(offset), "-s", str(size), "ours.gz")
            self.assertTrue(got == data[offset : offset + size], (offset, size))
        for name in ("ours.gz", "theirs.gz"):
            for offset, size in [*inside, (5, 0), (len(data) - 5, 99), (len(data), 1)]:
                got = self.clzip("-d", f"--offset={offset}", f"--size={size}", name)
                self.assertTrue(got == data[offset : offset + size], (name, offset, size))

    def test_tabix_finds_a_region(self):
        data = genomics.generate("vcf", 500_000)
        rows = data.splitlines(keepends=True)[2:]
        first, last = (int(rows[n].split(b"\t")[1]) for n in (700, 1900))
        self.clzip("--bgzf", put("v.vcf", data))
        self.tool("tabix", "-p", "vcf", "v.vcf.gz")
        found = self.tool("tabix", "v.vcf.gz", f"chr1:{first}-{last}")
        self.assertTrue(found == b"".join(rows[700:1901]))


class Sizes(Case):
    def test_level_6_is_within_one_percent_of_bgzip(self):
        for kind in genomics.KINDS:
            data = genomics.generate(kind, 10 * BLOCK)
            theirs = self.tool("bgzip", input=data)
            with self.subTest(kind):
                self.assertLessEqual(len(self.clzip("--bgzf", input=data)) / len(theirs), 1.01)


class Engines(Case):
    def test_a_device_gives_the_same_file(self):
        data = genomics.generate("fastq", 200_000) + noise(100_000) + text(BLOCK)
        on_cpu = self.clzip("--bgzf", input=data)
        self.assertTrue(self.clzip("--bgzf", "--device", DEVICE, input=data) == on_cpu)
        self.assertTrue(gzip.decompress(on_cpu) == data)


if __name__ == "__main__":
    unittest.main()
