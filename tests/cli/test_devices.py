"""Choosing an OpenCL device, and being told what it did."""

import os
import re
import signal
import unittest

from dropin import DATA, files, put
from harness import Case

DEVICE = os.environ.get("CLZIP_TEST_DEVICE", "0")


class Devices(Case):
    def test_device_gives_the_cpus_bytes_and_is_named(self):
        listing = self.out("--list-devices").decode()
        self.assertRegex(listing, r"0: .+\n +platform: .+\n +driver: .+\n +kind: .+\n +auto: .+")
        put("a", data=DATA * 9)
        put("b", "c")
        for names, size in ((["a"], 360_000), (["a", "b", "c"], 440_000)):
            out, err = self.clzip("--stats", "--device", DEVICE, "-c", *names)
            self.assertEqual(out, self.out("-c", *names))
            self.assertRegex(err, f"on device: +{size} bytes\non cpu: +0 bytes")
            self.assertIn(re.search(r"^device: +([^,\n]+)", err, re.MULTILINE)[1], listing)

    def test_missing_device_is_one_error_and_touches_nothing(self):
        put("a", "b")
        for args in (["a"], ["a", "b"], ["-K", "a", "b"], ["-Ko", "x.zip", "a"]):
            with self.subTest(args=args):
                err = self.err(1, *args, env={"CLZIP_DEVICE": "63"})
                self.assertRegex(err, r"\A[^\n]*device[^\n]*\n\Z")
                self.assertEqual(files(), {"a": DATA, "b": DATA})

    def test_no_driver(self):
        env = {"OCL_ICD_VENDORS": os.getcwd(), "OCL_ICD_FILENAMES": "", "CLZIP_DEVICE": "auto"}
        self.assertIn(b"No OpenCL device", self.out("--list-devices", env=env))
        self.assertEqual(self.out(feed=DATA, env=env), self.out(feed=DATA))
        self.assertTrue(self.err(1, "--device=gpu", feed=DATA, env=env))

    def test_driver_is_asked_for_fewer_channels_unless_the_user_chose(self):
        put("a")
        chosen = {"CUDA_DEVICE_MAX_CONNECTIONS": "16"}
        for level, env, asked in (
            ("-1", {}, ["channels=4"]),
            ("-10", {}, ["channels=4"]),
            ("-11", {}, []),
            ("-6", chosen, ["channels=16"]),
        ):
            with self.subTest(level=level):
                self.out(level, "-c", "a", env=env, faults="")
                self.assertEqual(self.traced("channels=4", "channels=16")[:1], asked)

    def test_dies_of_a_signal_with_a_runtime_loaded(self):
        put("a")
        child = self.start_until_stopped("--device", DEVICE, "a", faults="fsync:1:hang")
        child.send_signal(signal.SIGTERM)
        self.assertEqual(self.resume(child, -signal.SIGTERM), "")
        self.assertEqual(files(), {"a": DATA})


if __name__ == "__main__":
    unittest.main()
