"""Whatever goes wrong, the input stays whole and no partial output has a name."""

import errno
import gzip
import itertools
import os
import resource
import signal
import stat
import unittest
from pathlib import Path

from dropin import DATA, MTIME, NOISE, PACKED, files, put
from harness import Case

NAMED = f" tmpfile:0:{errno.EOPNOTSUPP}"  # a file system without O_TMPFILE
FILE_SYSTEMS = ("", NAMED)
LARGE = NOISE[:700_000]
LARGE_PACKED = gzip.compress(LARGE, 1)
JOBS = (
    (["a"], "a", LARGE),
    (["-d", "a.gz"], "a.gz", LARGE_PACKED),
    (["-K", "a"], "a", LARGE),
    (["--index", "a"], "a", LARGE),
    (["--synchronous", "-o", "b", "a"], "a", LARGE),
    (["--synchronous", "--zip", "-o", "b", "a"], "a", LARGE),
)


def named(name):
    return PACKED[:3] + b"\x08" + PACKED[4:10] + name + b"\0" + PACKED[10:]


class Failures(Case):
    def test_each_failing_call_leaves_only_the_input(self):
        faults = {
            "write:0": errno.ENOSPC,
            "close:1": errno.EDQUOT,
            "fsync:1": errno.EIO,
            "fsync:2": errno.EIO,
        }
        for (args, name, data), fault, system in itertools.product(JOBS, faults, FILE_SYSTEMS):
            with self.fresh(args=args, fault=fault, system=system):
                put(name, data=data)
                err = self.err(1, *args, faults=f"{fault}:{faults[fault]}{system}")
                self.assertIn(os.strerror(faults[fault]), err)
                self.assertEqual(files(), {name: data})

    def test_read_error_names_the_input(self):
        for args, name, data in JOBS[:-1]:
            with self.fresh(args=args):
                put(name, data=data)
                err = self.err(1, *args, faults=f"read:0:{errno.EIO}")
                self.assertIn(f"{name}: {os.strerror(errno.EIO)}", err)
                self.assertEqual(files(), {name: data})

    def test_failure_spares_the_file_that_was_to_be_replaced(self):
        for fault, system in itertools.product(("write:0", "fsync:1", "close:1"), FILE_SYSTEMS):
            with self.fresh(fault=fault, system=system):
                put("a", "a.gz")
                self.err(1, "-f", "a", faults=f"{fault}:{errno.EIO}{system}")
                self.assertEqual(files(), {"a": DATA, "a.gz": DATA})

    def test_input_stays_if_its_index_cannot_be_written(self):
        put("a")
        self.assertIn("a.gz.gzi", self.err(1, "--index", "a", faults=f"close:2:{errno.EIO}"))
        self.assertEqual(sorted(files()), ["a", "a.gz"])

    def test_input_that_cannot_be_removed_is_a_warning(self):
        put("a")
        self.assertIn("a: cannot remove", self.err(2, "a", faults=f"unlink:0:{errno.EPERM}"))
        self.assertEqual(gzip.decompress(files()["a.gz"]), files()["a"])

    def test_file_size_limit_kills_unless_its_signal_is_ignored(self):
        for handler, status in ((signal.SIG_DFL, -signal.SIGXFSZ), (signal.SIG_IGN, 1)):

            def limit(handler=handler):
                signal.signal(signal.SIGXFSZ, handler)
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
                resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))

            for args, name, data in JOBS:
                with self.fresh(args=args, status=status):
                    put(name, data=data)
                    self.clzip(*args, status=status, preexec_fn=limit, faults=NAMED.strip())
                    self.assertEqual(files(), {name: data})

    def test_garbage_after_the_stream_is_not_thrown_away(self):
        put("a.gz", data=PACKED + b"\0" + PACKED[1:])
        self.assertIn("garbage", self.err(2, "-d", "a.gz"))
        self.assertEqual(files(), {"a": DATA, "a.gz": PACKED + b"\0" + PACKED[1:]})

    def test_closed_standard_descriptors_never_reach_an_output(self):
        put("a")
        os.utime("a", (-5, -5))  # earns a warning while the output is open
        self.clzip("a", status=2, preexec_fn=lambda: os.closerange(0, 3))
        self.assertEqual(gzip.decompress(files()["a.gz"]), DATA)
        self.assertIn("stdout", self.err(1, "-dc", "a.gz", preexec_fn=lambda: os.close(1)))


class Order(Case):
    def test_input_goes_after_output_and_directory_are_synced(self):
        for args, calls in (
            ([], ["fsync", "publish", "fsync", "unlink"]),
            (["--no-sync"], ["publish", "unlink"]),
            (["-k"], ["publish"]),
            (["-k", "--synchronous"], ["fsync", "publish", "fsync"]),
        ):
            with self.fresh(args=args):
                put("a")
                self.out(*args, "a", faults="")
                self.assertEqual(self.traced("fsync", "syncfs", "publish", "unlink"), calls)

    def test_name_taken_meanwhile_is_not_overwritten(self):
        no_flag = f"{NAMED} publish:0:{errno.EINVAL}"
        for system in (*FILE_SYSTEMS, no_flag, f"{no_flag} link:0:{errno.EPERM}"):
            with self.fresh(system=system):
                put("a")
                child = self.start_until_stopped("a", faults=f"write:1:stop{system}")
                put("a.gz", data=b"mine")
                self.assertIn("already exists", self.resume(child, 2))
                self.assertEqual(files(), {"a": DATA, "a.gz": b"mine"})

                os.remove("a.gz")
                self.out("a", faults=system.strip())
                self.assertEqual(list(files()), ["a.gz"])

    def test_link_in_the_place_of_the_output_is_not_followed(self):
        put("a", "victim")
        os.symlink("victim", "a.gz")
        self.err(2, "a")
        self.out("-f", "a")
        self.assertEqual(files()["victim"], DATA)
        self.assertFalse(os.path.islink("a.gz"))

    def test_unfinished_output_is_private(self):
        put("a")
        child = self.start_until_stopped("a", faults=f"write:1:stop{NAMED}")
        (hidden,) = set(files()) - {"a"}
        self.assertEqual(stat.S_IMODE(os.stat(hidden).st_mode), 0o600)
        self.resume(child, 0)

    @unittest.skipIf(os.geteuid() != 0, "only root can give files away")
    def test_owner_is_kept(self):
        put("a")
        os.chown("a", 1234, 5678)
        self.out("a")
        self.assertEqual((os.stat("a.gz").st_uid, os.stat("a.gz").st_gid), (1234, 5678))

    def test_another_group_gains_no_access(self):
        put("a")
        os.chmod("a", 0o664)
        self.out("a", faults=f"fchown:0:{errno.EPERM}")
        self.assertEqual(stat.S_IMODE(os.stat("a.gz").st_mode), 0o644)


class Signals(Case):
    def strike(self, number, args, system):
        child = self.start_until_stopped(*args, faults=f"write:1:hang{system}")
        child.send_signal(number)
        self.assertEqual(self.resume(child, -number), "")

    def test_dies_of_the_signal_and_cleans_up(self):
        numbers = itertools.cycle((signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1))
        for system, (args, name, data) in itertools.product(FILE_SYSTEMS, JOBS):
            with self.fresh(args=args, system=system):
                put(name, data=data)
                self.strike(next(numbers), args, system)
                self.assertEqual(files(), {name: data})

    def test_sigkill_leaves_nothing_under_the_final_name(self):
        for system, (args, name, data) in itertools.product(FILE_SYSTEMS, JOBS):
            with self.fresh(args=args, system=system):
                put(name, data=data)
                self.strike(signal.SIGKILL, args, system)
                visible = {k: v for k, v in files().items() if not k.startswith(".clzip-")}
                self.assertEqual(visible, {name: data})

    def test_ignored_signal_stays_ignored(self):
        put("a")
        child = self.start_until_stopped(
            "a",
            faults="write:1:stop",
            preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN),
        )
        child.send_signal(signal.SIGHUP)
        self.resume(child, 0)
        self.assertEqual(gzip.decompress(files()["a.gz"]), DATA)

    def test_closed_pipe_kills_silently_unless_its_signal_is_ignored(self):
        put("a", "b")
        put("c.gz", data=PACKED)
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        for args in (["-c", "a"], ["-c", "a", "b"], ["-l", "c.gz"], ["-Ko-", "a"], ["--help"]):
            with self.subTest(args=args):
                self.assertEqual(self.err(-signal.SIGPIPE, *args, stdout=writer), "")
                err = self.err(1, *args, stdout=writer, restore_signals=False)
                self.assertEqual(err.count(os.strerror(errno.EPIPE)), 1, err)


def append(path):
    with open(path, "ab") as file:
        file.write(b"a late line")


def overwrite(path):
    with open(path, "r+b") as file:
        file.write(b"edit")


def truncate(path):
    os.truncate(path, 1000)


class ChangingInput(Case):
    def test_changed_file_is_left_alone(self):
        moments = ("read:1", "write:1", "fsync:1", "fsync:2")
        for change, moment in itertools.product((append, overwrite, truncate), moments):
            with self.fresh(change=change.__name__, moment=moment):
                put("a", data=LARGE)
                child = self.start_until_stopped("a", faults=f"{moment}:stop")
                change("a")
                expected = Path("a").read_bytes()
                self.assertRegex(self.resume(child, 1), "a: .*(changed|shr[au]nk)")
                self.assertEqual(files(), {"a": expected})

    def test_edit_that_puts_the_old_time_back_is_caught(self):
        put("a")
        before = os.stat("a").st_ctime_ns
        child = self.start_until_stopped("a", faults="write:1:stop")
        while os.stat("a").st_ctime_ns == before or files()["a"] == DATA:
            overwrite("a")
            os.utime("a", (MTIME, MTIME))
        self.assertIn("changed", self.resume(child, 1))
        self.assertEqual(list(files()), ["a"])

    def test_rotated_file_keeps_both_the_newcomer_and_the_output(self):
        put("a")
        child = self.start_until_stopped("a", faults="fsync:1:stop")
        put("new", data=b"newcomer")
        os.rename("new", "a")
        self.assertIn("not removed", self.resume(child, 2))
        self.assertEqual((files()["a"], gzip.decompress(files()["a.gz"])), (b"newcomer", DATA))

    def test_stream_to_stdout_stands_with_a_message(self):
        put("a")
        with open("out", "wb") as out:
            child = self.start_until_stopped("-c", "a", faults="write:1:stop", stdout=out)
        append("a")
        self.assertIn("changed", self.resume(child, 0))
        self.assertEqual(gzip.decompress(files()["out"])[: len(DATA)], DATA)

    def test_output_is_never_its_own_input(self):
        put("a")
        with open("a", "ab") as out:
            self.assertIn("also the output", self.err(1, "-c", "a", stdout=out))
        self.assertIn("also the output", self.err(1, "-fo", "a", "a"))
        self.assertEqual(files(), {"a": DATA})


class StoredNames(Case):
    def test_stay_in_the_directory(self):
        for stored, made in (
            (b"../../up", "d/up"),
            (bytes(self.outside / "absolute"), "d/absolute"),
            (b"..", "d/a"),
            (b"x/.", "d/a"),
            (b"x/", "d/a"),
            (b"", "d/a"),
            (b"-", "d/-"),
        ):
            with self.fresh(stored=stored):
                put("d/a.gz", data=named(stored))
                self.out("-dN", "d/a.gz")
                self.assertEqual(files(), {made: DATA})

    def test_never_destroy_a_file_unasked(self):
        for stored, flags, status in (
            (b"a.gz", "-dNf", 1),
            (b"b", "-dN", 2),
            (b"n" * 999, "-dN", 1),
        ):
            with self.fresh(stored=stored):
                put("a.gz", "b", data=named(stored))
                before = files()
                self.assertTrue(self.err(status, flags, "a.gz"))
                self.assertEqual(files(), before)

    def test_are_escaped_on_a_terminal_only(self):
        stored = "\x1b]0;t\x07\u009b\u202eé\n".encode() + b"\xff"
        shown = rb"\033]0;t\007\302\233\342\200\256" + "é".encode() + rb"\012\377"
        put("a.gz", data=named(stored))
        self.assertIn(stored, self.out("-lN", "a.gz"))
        for flags, stream in (("-lN", "stdout"), ("-dNv", "stderr")):
            terminal = self.terminal()
            self.clzip(flags, "a.gz", env={"LC_ALL": "C.UTF-8"}, **{stream: terminal.fd})
            self.assertIn(shown, terminal.contents())


if __name__ == "__main__":
    unittest.main()
