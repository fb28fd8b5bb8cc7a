#!/usr/bin/env python3
"""Usage: test_oclgrind.py KIB PROGRAM [ARGUMENT...]

Runs simulated.c on Oclgrind with that much local memory. Its log must stay empty: no data race,
no access out of bounds, no divergent barrier and no misuse of the API.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

LOCAL_BYTES = int(sys.argv[1]) << 10
PROGRAM = sys.argv[2:]


class Oclgrind(unittest.TestCase):
    def test_the_log_is_empty_and_the_engines_agree(self):
        if not shutil.which("oclgrind") and not os.environ.get("CI"):
            self.skipTest("oclgrind is not installed")
        with tempfile.TemporaryDirectory() as directory:
            log = Path(directory, "log")
            command = ["oclgrind", "--data-races", "--check-api", "--max-errors", "3", "--log", log]
            command += ["--local-mem-size", str(LOCAL_BYTES), "--max-wgsize", "256", *PROGRAM]
            env = os.environ | {"CLZIP_TEST_DEVICE": "0"}
            result = subprocess.run(command, env=env, check=False)
            self.assertFalse(log.read_text(), "\n" + log.read_text())
        self.assertEqual(result.returncode, 0)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
