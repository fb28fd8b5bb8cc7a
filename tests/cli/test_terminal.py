"""What a person at a terminal sees: questions and progress."""

import gzip
import os
import signal
import unittest
from subprocess import DEVNULL

from dropin import DATA, NOISE, PACKED, files, put
from harness import Case

WIPE = b"\r\x1b[K"


class Questions(Case):
    def test_each_overwrite_is_asked_about(self):
        put("a", "a.gz", "b", "b.gz", "c")
        terminal = self.terminal()
        os.write(terminal.master, b"no way\nYes\n")
        err = self.err(2, "a", "b", "c", stdin=terminal.fd)
        self.assertEqual(err.count("do you wish to overwrite (y or n)? "), 2)
        self.assertEqual(sorted(files()), ["a", "a.gz", "b.gz", "c.gz"])
        self.assertEqual((files()["a.gz"], gzip.decompress(files()["b.gz"])), (DATA, DATA))

    def test_compressed_data_stays_off_the_terminal(self):
        put("a")
        terminal = self.terminal()
        self.assertIn("terminal", self.err(1, "-d", stdin=terminal.fd))
        self.assertIn("terminal", self.err(1, "-Ko-", "a", stdout=terminal.fd))
        self.assertEqual(terminal.contents(), b"")


class Progress(Case):
    def test_shows_by_itself_only_on_a_terminal_and_is_wiped(self):
        shown, killed, quiet, paged = (self.terminal() for _ in range(4))
        # These have waited for input at least as long as the two that are started last.
        silent = [
            self.start("-d", stdout=DEVNULL),
            self.start("-dq", stdout=DEVNULL, stderr=quiet.fd),
            self.start("-d", stderr=paged.fd),
        ]
        child = self.start(stderr=shown.fd)
        victim = self.start("-d", stdout=DEVNULL, stderr=killed.fd)
        for terminal in (shown, killed):
            terminal.wait_for(b"CPU\x1b[K\r")  # drawn twice

        self.assertEqual(gzip.decompress(self.finish(child, feed=DATA)[0]), DATA)
        victim.send_signal(signal.SIGINT)
        self.assertEqual(victim.wait(), -signal.SIGINT)
        for terminal in (shown, killed):
            self.assertTrue(terminal.contents().endswith(WIPE), terminal.screen)
            self.assertNotIn(b"\n", terminal.screen)
        for other in silent:
            self.assertEqual(self.finish(other, feed=PACKED)[1], "")
        self.assertEqual(quiet.contents() + paged.contents(), b"")

    def test_on_request_goes_to_a_log_in_whole_lines(self):
        put("a", data=NOISE)
        err = self.err(0, "--progress", "-qp1", "--memory=16M", "a")
        lines = err.splitlines()
        self.assertRegex(lines[-1], r"^2\.0 MB, -0\.0% saved, [\d.]+ [kMG]B/s, CPU$")
        self.assertNotRegex(err, "[\r\x1b]")

    def test_time_left_counts_the_files_to_come(self):
        put("a", "b", "c")
        first = self.err(0, "--progress", "a", "b", "c").splitlines()[0]
        self.assertRegex(first, r"^40\.0 kB of 120\.0 kB, [\d.]+% saved, .*/s, \d+:\d\d left, CPU$")


if __name__ == "__main__":
    unittest.main()
