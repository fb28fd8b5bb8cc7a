"""Stands in for `zip -r -6 -y ARCHIVE DIRECTORY` on a host that lacks Info-ZIP."""

import stat
import sys
import zipfile
from pathlib import Path


def main(archive_path: Path, root: Path) -> None:
    with zipfile.ZipFile(
        archive_path, "w", zipfile.ZIP_DEFLATED, compresslevel=6, strict_timestamps=False
    ) as archive:
        for path in [root, *sorted(root.rglob("*"))]:
            if path.is_symlink():
                entry = zipfile.ZipInfo(str(path))
                entry.external_attr = (stat.S_IFLNK | 0o777) << 16
                archive.writestr(entry, bytes(path.readlink()))
            elif path.is_dir() or path.is_file():
                archive.write(path)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
