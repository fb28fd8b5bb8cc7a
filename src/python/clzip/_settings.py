"""Turns the arguments that the public functions share into what the extension module takes."""

from __future__ import annotations

import operator
import time
from typing import TYPE_CHECKING, Literal

from ._errors import ArgumentError
from ._native import MAX_LEVEL, MAX_THREADS

if TYPE_CHECKING:
    from typing_extensions import Buffer

    from ._native import _Settings

Format = Literal["gzip", "zlib", "raw", "bgzf"]

DEFAULT_LEVEL = 6
_FORMATS = {"gzip": 0, "zlib": 1, "raw": 2, "bgzf": 3}  # clzip_format


def _within(name: str, value: int, limit: int) -> int:
    number = operator.index(value)
    if not 0 <= number <= limit:
        raise ArgumentError(f"{name} must be from 0 to {limit}, not {number}")
    return number


def settings(
    level: int = DEFAULT_LEVEL,
    format: Format = "gzip",
    *,
    mtime: float | None = 0,
    zdict: Buffer | None = None,
    device: str | int | None = None,
    threads: int = 0,
) -> _Settings:
    """Check the arguments, and name the one that is wrong."""
    if format not in _FORMATS:
        raise ArgumentError(f"format must be 'gzip', 'zlib', 'raw' or 'bgzf', not {format!r}")
    dictionary = b"" if zdict is None else memoryview(zdict).tobytes()
    if dictionary and format not in ("zlib", "raw"):
        raise ArgumentError(f"zdict needs the zlib or raw format, not {format}")
    return (
        DEFAULT_LEVEL if level == -1 else _within("the level", level, MAX_LEVEL),
        _FORMATS[format],
        _within("threads", threads, MAX_THREADS),
        _within("mtime", int(time.time() if mtime is None else mtime), 2**32 - 1),
        None if device is None else str(device),
        dictionary,
    )


def decoding(format: Format, zdict: Buffer | None = None, threads: int = 0) -> _Settings:
    """The same for decompression, which detects every format but raw."""
    detected = format in ("gzip", "bgzf")
    return settings(
        format="zlib" if detected else format, zdict=zdict, device="cpu", threads=threads
    )


def contiguous(data: Buffer) -> Buffer:
    """Return the data itself, or a copy in C order if it is strided."""
    try:
        view = memoryview(data)
    except ValueError:  # NumPy's dates have bytes, but no format that a view could state
        return data
    return data if view.c_contiguous else view.tobytes()
