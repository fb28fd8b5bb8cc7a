"""Options beyond those that dropin.py covers."""

import gzip
import io
import os
import re
import stat
import subprocess
import unittest
import zipfile
import zlib
from pathlib import Path

from dropin import DATA, MTIME, NOISE, PACKED, files, put
from harness import PROGRAM, Case

LONG = DATA * 6 + NOISE[:22_144] + DATA * 7 + NOISE[:244_288]  # three whole chunks


class Parsing(Case):
    def test_mistakes_name_their_cause_and_touch_nothing(self):
        put("a", "b")
        for words, cause in (
            ("-13 a", "-0 to -12"),
            ("-p 1025 a", "1 to 1024"),
            ("-p -1 a", "'-1'"),
            ("-b 31 a", "32 to"),
            ("-S x/y a", "slash"),
            ("--memory 1M a", "16M"),
            ("--memory 1.5G a", "'1.5G'"),
            ("--memory 99999999999T a", "whole number"),
            ("--device tpu a", "'tpu'"),
            ("--device-timeout nan a", "seconds"),
            ("--null a", "--files-from"),
            ("-x y a", "--zip"),
            ("-t -o c a", "-o"),
            ("--index -c a", "--index"),
            ("--index", "--index"),
            ("--index -o /dev/null a", "regular file"),
            ("--offset 1", "named file"),
            ("--offset 1 a", "a.gzi"),
            ("-zc a b", "zlib"),
            ("-z -C hi a", "gzip format"),
            ("--files-from nothing a", "nothing: No such file"),
            ("--files-from . a", "Is a directory"),
            ("a -o", "requires an argument"),
        ):
            with self.subTest(words=words):
                self.assertIn(cause, self.err(1, *words.split()))
                self.assertEqual(files(), {"a": DATA, "b": DATA})

    def test_spellings_that_mean_the_same(self):
        put("a")
        for one, other in (
            ("-c -1 -1", "-1c"),
            ("-c1 a -2", "-2c a"),
            ("-1c2", "-c -2"),
            ("-12 -c", "-9 -c12"),
            ("--st --no", "-cn"),
            ("--to --si --memory=1GiB", "-c --memory 1048576k"),
            ("-o -", "-c"),
        ):
            with self.subTest(one=one):
                self.assertEqual(self.out(*one.split(), "a"), self.out(*other.split(), "a"))
        self.assertEqual(self.out("--de", feed=PACKED), DATA)
        self.assertIn(b"40000", self.out("--lis", feed=PACKED))

    def test_gzip_variable_sets_levels_but_not_what_happens_to_files(self):
        put("a")
        env = {"GZIP": " -d  -1n other"}
        self.assertEqual(self.out("-c", "a", env=env), self.out("-1nc", "a"))
        self.assertEqual(self.out("-9c", "a", env=env), self.out("-9nc", "a"))

    def test_answers_to_unclzip(self):
        os.symlink(PROGRAM, "unclzip")
        self.assertEqual(self.out(feed=PACKED, program="./unclzip"), DATA)


class Formats(Case):
    def test_file_and_pipe_give_the_same_bytes(self):
        put("a", data=LONG)
        for args in ([], ["-1"], ["-R"], ["-ib32"], ["-z"], ["--raw"], ["--bgzf"], ["--verify"]):
            with self.subTest(args=args):
                self.assertEqual(self.out("-nc", *args, "a"), self.out(*args, feed=LONG))

    def test_raw(self):
        put("a")
        self.out("--raw", "a")
        self.assertEqual(zlib.decompress(files()["a.deflate"], -15), DATA)
        self.out("-d", "--raw", "a.deflate")
        self.assertEqual(files(), {"a": DATA})

    def test_other_compressors_are_named(self):
        for magic, name in (
            (b"\xfd7zXZ\0", "xz"),
            (b"\x28\xb5\x2f\xfd", "zstd"),
            (b"BZh91AY&SY", "bzip2"),
            (b"LZIP\1", "lzip"),
        ):
            self.assertIn(name, self.err(1, "-d", feed=magic + NOISE[:99]).partition("stdin")[2])

    def test_ranges(self):
        put("a", data=LONG)
        self.out("--index", "-o", "b.gz", "a")
        for args, expected in (
            (["--offset=65279", "--size=2"], LONG[65279:65281]),
            (["--offset", "700K"], LONG[700 * 1024 :]),
            (["--size", "1k"], LONG[:1024]),
            (["--offset=1G"], b""),
        ):
            self.assertEqual(self.out("-d", *args, "b.gz"), expected)
        self.assertEqual(sorted(files()), ["a", "b.gz", "b.gz.gzi"])

    def test_index_is_not_overwritten_unasked(self):
        put("a", "a.gz.gzi")
        self.assertIn("a.gz.gzi already exists", self.err(2, "--index", "a"))
        self.assertEqual(files(), {"a": DATA, "a.gz.gzi": DATA})

    def test_zip_of_one_entry_or_of_all(self):
        put("d/a", "d/b", "d/c.o")
        for args, names in (
            (["-c", "d/a"], ["a"]),
            (["-o-", "d/a"], ["d/a"]),
            (["-c", "d/a", "d/b"], ["d/a", "d/b"]),
            (["-o-", "-x", "*.o", "d"], ["d/", "d/a", "d/b"]),
        ):
            self.assertEqual(zipfile.ZipFile(io.BytesIO(self.out("-K", *args))).namelist(), names)
        self.out("-K", "d/a")
        self.out("-d", "d/a.zip")
        self.assertEqual(files(), dict.fromkeys(["d/a", "d/b", "d/c.o"], DATA))

    def test_archive_stands_without_a_missing_file(self):
        put("a", "b")
        self.assertIn("missing", self.err(1, "--zip", "-o", "x.zip", "a", "b", "missing"))
        self.assertIn("unzip", self.err(1, "-d", "x.zip"))
        self.assertEqual(sorted(files()), ["a", "b", "x.zip"])

    def test_lines_of_list_and_verbose_are_gzips(self):
        self.require_tool("gzip")
        put("a.gz", "b.tgz", data=PACKED)
        for flags in ("-l", "-lv", "-lq", "-tv", "-dcv"):
            ours = self.clzip(flags, "a.gz", "b.tgz")
            theirs = self.clzip(flags, "a.gz", "b.tgz", program="gzip")
            self.assertEqual(ours, theirs)


class NamedOutput(Case):
    def test_keeps_the_input_and_takes_its_attributes(self):
        put("a")
        os.chmod("a", 0o640)
        self.out("a", "-o", "b")
        self.out("-d", "b", "--output=c")
        self.assertEqual((files()["a"], files()["c"]), (DATA, DATA))
        self.assertEqual((os.stat("c").st_mode & 0o777, os.stat("c").st_mtime), (0o640, MTIME))

    def test_joins_inputs_or_leaves_nothing(self):
        put("a")
        self.err(1, "-o", "b", "a", "missing")
        self.err(2, "-o", "b", ".")
        self.assertEqual(list(files()), ["a"])
        self.out("-o", "b", "a", "-", feed=b"end", umask=0o027)
        self.assertEqual(gzip.decompress(files()["b"]), DATA + b"end")
        self.assertEqual(os.stat("b").st_mode & 0o777, 0o640)

    def test_overwrites_only_when_forced_and_through_links(self):
        put("a", "b")
        os.symlink("b", "link")
        self.assertIn("already exists", self.err(2, "-o", "link", "a"))
        self.out("-fo", "link", "a")
        self.assertEqual((gzip.decompress(files()["b"]), os.readlink("link")), (DATA, "b"))

    def test_writes_into_a_fifo(self):
        os.mkfifo("fifo")
        child = self.start("-o", "fifo", stdin=subprocess.DEVNULL)
        self.assertEqual(gzip.decompress(Path("fifo").read_bytes()), b"")
        self.finish(child)
        self.assertTrue(stat.S_ISFIFO(os.stat("fifo").st_mode))


class FileLists(Case):
    def test_lists_as_people_save_them(self):
        for listing in (
            "a b\né\n-\n",
            "a b\r\né\r\n-",
            "a b\ré\r-\r",
            "a b  \né\t\r\n- ",
            "\ufeffa b\r\n\r\n \t\r\né\n\n\ufeff-\n\n",
        ):
            with self.fresh(listing=listing):
                put("a b", "é", "-")
                self.out("--files-from", "-", feed=listing.encode())
                self.assertEqual(sorted(files()), ["-.gz", "a b.gz", "é.gz"])

    def test_name_that_really_ends_in_a_blank(self):
        put("a", "a ")
        self.out("--files-from=-", feed=b"a \n")
        self.assertEqual(sorted(files()), ["a", "a .gz"])

    def test_null_separated_names_are_exact(self):
        put("a\r\n", " ", "c")
        put("list", data=b"a\r\n\0\0 \0")
        self.out("--null", "--files-from=list", "c")
        self.assertEqual(sorted(files()), [" .gz", "a\r\n.gz", "c.gz", "list"])

    def test_list_with_nul_bytes_is_refused_whole(self):
        put("a")
        for listing in (b"a\nb\0", "a\n".encode("utf-16")):
            self.assertRegex(self.err(1, "--files-from=-", feed=listing), "--null.*UTF-16")
            self.assertEqual(files(), {"a": DATA})

    def test_empty_list_is_no_work(self):
        put("list", data=b"\n")
        self.assertEqual(self.out("--files-from=list", feed=DATA), b"")


class Statistics(Case):
    def test_count_the_bytes_of_all_files(self):
        put("a", "b")
        out, err = self.clzip("--stats", "-c", "a", "b", "-", feed=DATA)
        for line in ("input: +120000 ", f"output: +{len(out)} ", "on cpu: +120000 ", "encode: "):
            self.assertRegex(err, line)
        self.assertRegex(err, "limited by: +(input|device|encoding|output)")

    def test_verification_is_on_when_the_input_will_go(self):
        for words, verified in (
            ("a", True),
            ("a b", True),
            ("-K a", True),
            ("--no-verify a", False),
            ("-k a b", False),
            ("-c a", False),
            ("-", False),
            ("-K", False),
            ("--verify -c a", True),
            ("--verify -Ko- a", True),
        ):
            with self.fresh(words=words):
                put("a", "b")
                feed = DATA if words in ("-", "-K") else None
                err = self.err(0, "--stats", *words.split(), feed=feed)
                self.assertEqual("verify:" in err, verified)


class Manuals(Case):
    def test_man_page_and_completions_name_the_options_of_help(self):
        def words(text):
            return set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text))

        listed = self.out("--help").decode()
        man, bash, zsh = (
            Path(os.environ[f"CLZIP_{n}"]).read_text() for n in ("MAN", "BASH", "ZSH")
        )
        man = man.replace("\\-", "-")
        self.assertEqual(words(man) - words(listed), {"--uncompress", "--to-stdout", "--silent"})
        self.assertLess(words(listed), words(man))
        self.assertEqual(words(bash) - {"--option"}, words(listed))
        self.assertEqual(words(zsh), words(listed))
        for letter in re.findall(r"^  (-\w),", listed, re.MULTILINE):
            self.assertRegex(man, rf"\s{letter}\s")
            self.assertRegex(zsh, rf"{{{letter}[,+]")

    def test_bash_completes(self):
        put("a b")
        script = 'source "$0"; COMP_WORDS=(x "$@"); COMP_CWORD=$#; _clzip; echo "${COMPREPLY[*]}"'
        for words, offer in (
            (["--list-"], b"--list-devices"),
            (["--device", "=", "g"], b"gpu"),
            (["-p", ""], b""),
            (["-9", "a"], b"a b"),
        ):
            out = self.out("-c", script, os.environ["CLZIP_BASH"], *words, program="bash")
            self.assertEqual(out.strip(), offer)


if __name__ == "__main__":
    unittest.main()
