"""Join the kernel sources into one C string. Usage: embed.py OUTPUT SOURCE..."""

import sys
from pathlib import Path


def main() -> None:
    """Write the array, with #line marks so that build errors name the right file."""
    output, *sources = map(Path, sys.argv[1:])
    text = "".join(f'#line 1 "{path.name}"\n{path.read_text("ascii")}' for path in sources)
    rows = (",".join(map(str, line.encode())) for line in text.splitlines(keepends=True))
    body = ",\n".join(rows)
    output.write_text(f"const char clz_kernel_source[] = {{\n{body},\n0}};\n")


if __name__ == "__main__":
    main()
