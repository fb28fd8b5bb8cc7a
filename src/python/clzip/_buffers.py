"""Whole buffers in, bytes out."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _native
from ._settings import DEFAULT_LEVEL, Format, contiguous, decoding, settings

if TYPE_CHECKING:
    from collections.abc import Iterable

    from typing_extensions import Buffer


def compress(
    data: Buffer,
    compresslevel: int = DEFAULT_LEVEL,
    *,
    mtime: float | None = 0,
    format: Format = "gzip",
    zdict: Buffer | None = None,
    device: str | int | None = None,
    threads: int = 0,
) -> bytes:
    """Return the data as one complete stream, at a level from 0 to 12.

    `mtime` goes in a gzip header; None means now. `zdict` is a preset dictionary, for the zlib
    and raw formats. `device` and `threads` change the speed, never the bytes.
    """
    how = settings(compresslevel, format, mtime=mtime, zdict=zdict, device=device, threads=threads)
    return _native.compress(contiguous(data), how)


def compress_many(
    buffers: Iterable[Buffer],
    compresslevel: int = DEFAULT_LEVEL,
    *,
    mtime: float | None = 0,
    format: Format = "gzip",
    zdict: Buffer | None = None,
    device: str | int | None = None,
    threads: int = 0,
) -> list[bytes]:
    """Return what `compress` would for each buffer, sharing threads and GPU launches among them."""
    how = settings(compresslevel, format, mtime=mtime, zdict=zdict, device=device, threads=threads)
    return _native.compress_many(tuple(map(contiguous, buffers)), how)


def decompress(
    data: Buffer, *, format: Format = "gzip", zdict: Buffer | None = None, threads: int = 0
) -> bytes:
    """Return the data of a gzip file with any number of members, or of a zlib stream.

    Those are told apart by their headers. Only raw deflate must be named in `format`.
    """
    if format == "gzip" and memoryview(data).nbytes == 0:
        return b""  # no members, as the gzip module sees it
    return _native.decompress(contiguous(data), decoding(format, zdict, threads))
