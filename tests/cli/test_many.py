"""Files that are worked on in groups fare as they would one by one."""

import errno
import gzip
import os
import resource
import signal
import tempfile
import unittest
from collections import Counter
from pathlib import Path

from dropin import DATA, MTIME, NOISE, PACKED, files, put
from harness import Case


def plant(count):
    tree = {f"d/{n % 3}/f{n:04}": DATA[n : n + n * 37 % 3000] for n in range(count)}
    for name, data in tree.items():
        put(name, data=data)
    return dict(sorted(tree.items()))


def unpacked():
    return {
        name.removesuffix(".gz"): gzip.decompress(data) if name.endswith(".gz") else data
        for name, data in files().items()
    }


class Groups(Case):
    def round_trip(self, tree, *args, **how):
        self.out("-r", *args, "d", **how)
        self.assertEqual(sorted(files()), sorted(name + ".gz" for name in tree))
        self.assertEqual(unpacked(), tree)
        self.out("-tr", *args, "d", **how)
        self.out("-dr", *args, "d", **how)
        self.assertEqual(files(), tree)

    def test_tree_of_small_and_large_files(self):
        tree = plant(100)
        put("d/1/f0050-large", data=NOISE)
        os.chmod("d/0/f0003", 0o751)
        for args in (["-p1"], ["-p8"], ["--memory=16M"], ["-p4", "--memory=17M"]):
            with self.subTest(args=args):
                self.round_trip(tree | {"d/1/f0050-large": NOISE}, "-1", *args)
                info = os.stat("d/0/f0003")
                self.assertEqual((info.st_mode & 0o777, info.st_mtime), (0o751, MTIME))

    def test_more_files_than_descriptors_or_than_one_group_takes(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_NOFILE, (28, 28))

        self.round_trip(plant(4200), "-1", "-p32", "--no-sync", preexec_fn=limit)

    def calls_in_cgroup(self, limits, *args):
        """How often runs in both directions start a thread or sync, under these cgroup files."""
        self.start_afresh()
        plant(30)
        root = Path(tempfile.mkdtemp(dir=self.outside))
        (root / "proc/self").mkdir(parents=True)
        (root / "proc/self/cgroup").write_text("0::/\n")
        (root / "sys/fs/cgroup").mkdir(parents=True)
        for name, value in limits.items():
            (root / "sys/fs/cgroup" / name).write_text(f"{value}\n")
        calls = []
        for action in ("-1r", "-dr"):
            self.out(action, *args, "d", faults="", env={"FAULTS_ROOT": str(root)})
            calls.append(Counter(self.traced("thread", "fsync", "syncfs")))
        return calls

    def test_threads_follow_the_cgroup(self):
        limited = self.calls_in_cgroup({"cpu.max": "100000 100000"})
        self.assertEqual(limited, self.calls_in_cgroup({}, "-p1"))
        self.assertNotEqual(limited, self.calls_in_cgroup({"cpu.max": "100000 100000"}, "-p2"))

    def test_buffers_follow_the_cgroup(self):
        limited = self.calls_in_cgroup({"memory.max": 32 << 20}, "-p4")
        self.assertEqual(limited, self.calls_in_cgroup({}, "-p4", "--memory=16M"))
        for capped, free in zip(limited, self.calls_in_cgroup({}, "-p4"), strict=True):
            self.assertNotEqual(capped, free)

    def test_no_thread_can_start(self):
        self.round_trip(plant(9), "-p4", faults=f"thread:0:{errno.EAGAIN}")

    def test_bytes_and_messages_match_single_runs(self):
        put("a", "b")
        put("c", data=b"")
        put("e", data=NOISE[:300_000] * 2)
        for args in ([], ["-n", "-9"], ["-C", "hi", "-R"], ["-z"], ["--raw"], ["--bgzf"]):
            with self.subTest(args=args):
                singly = "".join(self.err(0, "-kfv", *args, name) for name in "abce")
                expected = files()
                self.assertEqual(self.err(0, "-kfvp4", *args, *"abce"), singly)
                self.assertEqual(files(), expected)

    def test_messages_and_stdout_keep_their_order(self):
        tree = plant(60)
        self.assertEqual(gzip.decompress(self.out("-rcp8", "d")), b"".join(tree.values()))
        for flags, suffix in (("-rvp8", ""), ("-rtvp8", ".gz"), ("-rdvp8", ".gz")):
            told = [line.split(":")[0] for line in self.err(0, flags, "d").splitlines()]
            self.assertEqual(told, [name + suffix for name in tree])

    def test_file_that_is_longer_than_it_claims(self):
        put("a")
        expected = DATA + Path("/proc/version").read_bytes() + DATA
        self.assertEqual(gzip.decompress(self.out("-c", "a", "/proc/version", "a")), expected)

    def test_damaged_file_does_not_harm_its_group(self):
        put("a.gz", "c.gz", data=PACKED)
        put("b.gz", data=PACKED[:-9])
        self.assertIn("b.gz", self.err(1, "-drp3", "."))
        self.assertEqual(files(), {"a": DATA, "b.gz": PACKED[:-9], "c": DATA})


class Dependencies(Case):
    def test_same_file_twice(self):
        put("a", "b")
        self.assertIn("./a: No such file", self.err(1, "-fp4", "a", "b", "./a"))
        self.assertEqual(unpacked(), {"a": DATA, "b": DATA})

    def test_one_files_output_is_anothers_input(self):
        put("a")
        put("a.gz", data=b"old")
        self.out("-fp4", "a.gz", "a")
        self.assertEqual(unpacked(), {"a": DATA, "a.gz": b"old"})
        self.out("-dp4", "a.gz", "a.gz.gz")
        self.assertEqual(files(), {"a": DATA, "a.gz": b"old"})

    def test_two_inputs_with_one_output(self):
        put("a.z", data=PACKED)
        put("a.gz", data=gzip.compress(b"second"))
        self.err(2, "-dp4", "a.z", "a.gz")
        self.assertEqual((sorted(files()), files()["a"]), (["a", "a.gz"], DATA))

    def test_links_to_one_file(self):
        put("d/c")
        os.link("d/c", "d/b")
        os.symlink("c", "d/a")
        self.out("-rfp4", "d")
        self.assertEqual(unpacked(), {"d/a": DATA, "d/b": DATA, "d/c": DATA})

    def test_link_back_up_the_tree(self):
        put("d/e/a")
        os.symlink("..", "d/e/up")
        out, err = self.clzip("-rc", "d", status=2)
        self.assertEqual(gzip.decompress(out), DATA)
        self.assertIn("d/e/up leads back", err)

    def test_walk_leaves_other_formats_and_the_output_alone(self):
        put("a.zip", "b.zz", data=PACKED)
        self.out("-dr", ".")
        self.out("-r", ".", "-o", "all.gz", faults=f"tmpfile:0:{errno.EOPNOTSUPP}")
        self.assertEqual(unpacked(), {"a.zip": PACKED, "b.zz": PACKED, "all": PACKED * 2})


class Safety(Case):
    def test_one_sync_comes_between_all_outputs_and_all_removals(self):
        plant(50)
        os.mkfifo("d/1/f0025-fifo.gz")  # is passed over without ending the group
        for flags in ("-rp4", "-drp4"):
            self.assertIn("not a directory or a regular file", self.err(2, flags, "d", faults=""))
            calls = self.traced("publish", "fsync", "syncfs", "unlink")
            self.assertEqual(calls, ["publish"] * 50 + ["syncfs"] + ["unlink"] * 50)

    def test_failed_sync_keeps_every_input(self):
        tree = plant(50)
        self.err(1, "-rp4", "d", faults=f"syncfs:0:{errno.EIO}")
        self.assertEqual(files(), tree)

    def test_one_failure_keeps_one_input(self):
        for call in ("read", "write", "close"):
            with self.fresh(call=call):
                tree = plant(50)
                err = self.err(1, "-rp4", "d", faults=f"{call}:20:{errno.EIO}")
                self.assertEqual(len(err.splitlines()), 1)
                self.assertEqual(sum(name in tree for name in files()), 1)
                self.assertEqual((len(files()), unpacked()), (50, tree))

    def test_file_that_changes_before_its_removal(self):
        tree = plant(50)
        child = self.start_until_stopped("-rp4", "d", faults="syncfs:1:stop")
        Path("d/1/f0010").write_bytes(b"new")
        self.assertIn("f0010: file changed", self.resume(child, 1))
        self.assertEqual((len(files()), unpacked()), (50, tree | {"d/1/f0010": b"new"}))

    def test_signal_takes_back_the_outputs_of_inputs_that_remain(self):
        tree = plant(50)
        child = self.start_until_stopped("-rp4", "d", faults="syncfs:1:hang")
        child.send_signal(signal.SIGINT)
        self.resume(child, -signal.SIGINT)
        self.assertEqual(files(), tree)

    def test_signal_among_the_removals_loses_nothing(self):
        for occurrence in (1, 20, 45):
            with self.fresh(occurrence=occurrence):
                tree = plant(50)
                child = self.start_until_stopped("-rp4", "d", faults=f"unlink:{occurrence}:hang")
                child.send_signal(signal.SIGTERM)
                self.resume(child, -signal.SIGTERM)
                self.assertEqual(unpacked(), tree)

    def test_signal_leaves_every_input_and_only_whole_outputs(self):
        tree = plant(50)
        faults = f"write:20:hang tmpfile:0:{errno.EOPNOTSUPP}"
        child = self.start_until_stopped("-rp4", "d", faults=faults)
        child.send_signal(signal.SIGTERM)
        self.resume(child, -signal.SIGTERM)
        for name, data in files().items():
            if name not in tree:
                self.assertEqual(gzip.decompress(data), tree[name.removesuffix(".gz")])
        self.assertLessEqual(tree.items(), files().items())


if __name__ == "__main__":
    unittest.main()
