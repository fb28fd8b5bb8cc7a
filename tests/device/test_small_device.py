#!/usr/bin/env python3
"""The whole program on the least device that it supports, as Oclgrind simulates it."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CLZIP = sys.argv.pop(1)
LIMITS = ["--local-mem-size", "32768", "--max-wgsize", "256", "--global-mem-size", str(256 << 20)]
DATA = b"".join(b"line %d of %d\n" % (n % 7, n % 3) for n in range(30))


def run(*command):
    return subprocess.run(command, input=DATA, capture_output=True, check=False)


class SmallDevice(unittest.TestCase):
    def setUp(self):
        if not shutil.which("oclgrind") and not os.environ.get("CI"):
            self.skipTest("oclgrind is not installed")

    def test_gives_the_bytes_of_the_cpu(self):
        with tempfile.TemporaryDirectory() as directory:
            log = Path(directory, "log")
            result = run("oclgrind", *LIMITS, "--log", log, CLZIP, "-1", "-cn", "--device", "0")
            self.assertEqual((result.returncode, result.stderr), (0, b""))
            self.assertEqual(log.read_text(), "")
        self.assertEqual(result.stdout, run(CLZIP, "-1", "-cn", "--device", "cpu").stdout)

    def test_a_lesser_device_is_refused(self):
        result = run("oclgrind", "--local-mem-size", "16384", CLZIP, "-c", "--device", "0")
        self.assertEqual((result.returncode, result.stdout), (1, b""))
        self.assertIn(b"under 32 KiB of local memory", result.stderr)


if __name__ == "__main__":
    unittest.main()
