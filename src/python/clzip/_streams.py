"""Compression of data that comes in pieces, in the manner of zlib's objects."""

from __future__ import annotations

import threading
import zlib
from typing import TYPE_CHECKING

from . import _native
from ._errors import ArgumentError
from ._settings import Format, contiguous, settings

if TYPE_CHECKING:
    from collections.abc import Callable

    from typing_extensions import Buffer

# To clzip_flush. A sync flush does all that zlib's two weaker ones promise.
_FLUSHES = {
    zlib.Z_NO_FLUSH: 0,
    zlib.Z_PARTIAL_FLUSH: 1,
    zlib.Z_BLOCK: 1,
    zlib.Z_SYNC_FLUSH: 1,
    zlib.Z_FULL_FLUSH: 2,
    zlib.Z_FINISH: 3,
}
_WBITS: dict[int, Format] = {15: "zlib", 31: "gzip", -15: "raw"}
_OUT_BYTES = 256 * 1024


class Compressor:
    """What `compressobj` returns. Calls from several threads take turns."""

    def __init__(self, how: _native._Settings) -> None:
        self._lock = threading.Lock()  # guards the fields below
        self._stream: _native.Stream | None = _native.Stream(True, how)
        self._out = memoryview(bytearray(_OUT_BYTES))
        self._failure: BaseException | None = None
        # A missing device shows at the first run, which must come before any file is emptied.
        *_, problem = self._stream.run(b"", 0, bytearray(), _FLUSHES[zlib.Z_NO_FLUSH])
        if problem:
            raise problem

    def compress(self, data: Buffer, /) -> bytes:
        """Take data, and return whatever output is ready, which may be none."""
        pieces: list[bytes] = []
        self._run(data, zlib.Z_NO_FLUSH, pieces.append)
        return b"".join(pieces)

    def flush(self, mode: int = zlib.Z_FINISH, /) -> bytes:
        """Return the output for all data so far. Z_FINISH also ends the stream."""
        pieces: list[bytes] = []
        self._run(b"", mode, pieces.append)
        return b"".join(pieces)

    def _run(self, data: Buffer, mode: int, put: Callable[[bytes], object]) -> int:
        """Pass output to `put` as it comes, and return the size of the data in bytes."""
        if mode not in _FLUSHES:
            raise ArgumentError(f"unknown flush mode {mode!r}")
        data = contiguous(data)
        flush, taken, done = _FLUSHES[mode], 0, False
        with self._lock:
            if self._failure:
                raise self._failure
            if self._stream is None:
                raise ArgumentError("the stream has ended")
            try:
                while not done:
                    taken, made, done, problem = self._stream.run(data, taken, self._out, flush)
                    if problem:
                        raise problem
                    if made:
                        put(self._out[:made].tobytes())
            except BaseException as failure:
                # Output may be lost, and nothing after a gap could be decoded.
                self._stream, self._failure = None, failure
                raise
            if mode == zlib.Z_FINISH:
                self._stream = None
        return taken


def compressobj(
    level: int = zlib.Z_DEFAULT_COMPRESSION,
    method: int = zlib.DEFLATED,
    wbits: int = zlib.MAX_WBITS,
    memLevel: int = zlib.DEF_MEM_LEVEL,
    strategy: int = zlib.Z_DEFAULT_STRATEGY,
    zdict: Buffer | None = None,
    *,
    device: str | int | None = None,
    threads: int = 0,
) -> Compressor:
    """Start a stream, as zlib.compressobj does: `wbits` is 15 for zlib, 31 for gzip, -15 for raw.

    `memLevel` and `strategy` only tune zlib's own search, and are ignored.
    """
    if method != zlib.DEFLATED:
        raise ArgumentError(f"method must be DEFLATED, not {method!r}")
    if wbits not in _WBITS:
        raise ArgumentError(f"the window is always 32 KiB: wbits is 15, 31 or -15, not {wbits!r}")
    return Compressor(settings(level, _WBITS[wbits], zdict=zdict, device=device, threads=threads))
