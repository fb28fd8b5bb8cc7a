"""The header, the shared library and symbols.txt promise the same functions, and no others.

Programs linked against a release rely on every line of symbols.txt. Adding one is harmless;
removing one, or changing what it means, needs a new soname.
"""

import os
import re
import subprocess
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
HEADER = HERE.parents[1] / "src" / "clzip.h"
LIBRARY = os.environ["CLZIP_LIBRARY"]
PROMISED = set((HERE / "symbols.txt").read_text().split())


def output(*command, **options):
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE, **options).stdout


def symbols(which):
    lines = output("nm", "--dynamic", "--format=posix", which, LIBRARY).splitlines()
    return {line.split()[0].split("@")[0] for line in lines}


class Interface(unittest.TestCase):
    def test_library_exports_the_list(self):
        self.assertEqual(symbols("--defined-only"), PROMISED)

    def test_header_declares_the_list(self):
        declared = re.findall(r"^CLZIP_API\b[^(]*?(\w+)\(", HEADER.read_text(), re.MULTILINE)
        self.assertEqual(set(declared), PROMISED)

    def test_soname(self):
        self.assertRegex(output("objdump", "-p", LIBRARY), r"SONAME\s+libclzip\.so\.1\n")

    def test_library_neither_prints_nor_exits(self):
        banned = {"stdout", "stderr", "printf", "puts", "perror", "exit", "_exit", "raise"}
        self.assertEqual(symbols("--undefined-only") & banned, set())

    def compile_alone(self, compiler, language, standard):
        """Returns the symbols wanted by a file that includes the header twice and calls it."""
        source = f'#include "{HEADER}"\n' * 2 + "int main(void) { return !clzip_version(); }\n"
        flags = ["-Wall", "-Wextra", "-pedantic-errors", "-Werror", "-S", "-o", "-"]
        assembly = output(compiler, "-x", language, f"-std={standard}", *flags, "-", input=source)
        return set(re.findall(r"\w*clzip_version\w*", assembly))

    def test_header_is_c99(self):
        self.assertEqual(self.compile_alone("cc", "c", "c99"), {"clzip_version"})

    def test_header_is_cxx_with_c_linkage(self):
        for standard in ("c++11", "c++20"):
            self.assertEqual(self.compile_alone("c++", "c++", standard), {"clzip_version"})


if __name__ == "__main__":
    unittest.main()
