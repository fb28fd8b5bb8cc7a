"""Compressed files, in the manner of gzip.open.

Neither class has a fileno(): whoever used it would bypass the compression.
"""

from __future__ import annotations

import builtins
import io
import os
import sys
import zlib
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeAlias, overload

from . import _native
from ._errors import ArgumentError
from ._settings import DEFAULT_LEVEL, Format, decoding, settings
from ._streams import Compressor

if TYPE_CHECKING:
    from typing_extensions import Buffer

_READ_BYTES = 128 * 1024
_PATHS = (str, bytes, os.PathLike)


class _Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


class _Writable(Protocol):
    def write(self, data: bytes, /) -> object: ...


_File: TypeAlias = "str | bytes | os.PathLike[str] | os.PathLike[bytes] | _Readable | _Writable"


class _Reader(io.RawIOBase):
    """The decoded bytes of a file. The BufferedReader around it lets in one thread at a time."""

    mode = "rb"

    def __init__(self, file: Any, owns_file: bool, how: _native._Settings, may_be_empty: bool):
        self._file, self._owns_file, self._how = file, owns_file, how
        self._may_be_empty = may_be_empty
        self.name = getattr(file, "name", "")
        # On a pipe, read() would wait for a full buffer while there is data to decode.
        self._read = getattr(file, "read1", file.read)
        self._start()

    def _start(self) -> None:
        self._stream = _native.Stream(False, self._how)
        self._input = b""
        self._taken = 0  # of _input
        self._read_bytes = 0  # from the file
        self._position = 0  # in the decoded data
        self._starved = True  # the decoder can give nothing more without input
        self._input_ends = self._done = False
        self._problem: Exception | None = None

    def _refill(self) -> None:
        self._input, self._taken = self._read(_READ_BYTES), 0
        self._read_bytes += len(self._input)
        self._input_ends = not self._input
        self._done = self._may_be_empty and not self._read_bytes

    def readinto(self, buffer: Buffer, /) -> int:
        room, made = memoryview(buffer).nbytes, 0
        while room and not made and not self._done:
            if self._problem:
                raise self._problem
            if self._starved and not self._input_ends:
                self._refill()
                self._starved = False
                continue
            self._taken, made, self._done, self._problem = self._stream.run(
                self._input, self._taken, buffer, self._input_ends
            )
            self._starved = made < room and self._taken == len(self._input)
        self._position += made
        return made

    def readall(self) -> bytes:
        return b"".join(iter(lambda: self.read(_READ_BYTES), b""))

    def _skip_to(self, position: int) -> None:
        while self._position < position and self.read(min(position - self._position, _READ_BYTES)):
            pass

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        if whence == io.SEEK_END:
            self._skip_to(sys.maxsize)
        position = offset if whence == io.SEEK_SET else self._position + offset
        if position < self._position:
            self._file.seek(-self._read_bytes, io.SEEK_CUR)
            self._start()
        self._skip_to(position)
        return self._position

    def tell(self) -> int:
        return self._position

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def close(self) -> None:
        if self._owns_file:
            self._file.close()
        super().close()


class _Writer(io.BufferedIOBase):
    """Compresses into a file as one stream, which closing completes."""

    mode = "wb"

    def __init__(self, file: Any, owns_file: bool, compressor: Compressor):
        self._file, self._owns_file, self._compressor = file, owns_file, compressor
        self.name = getattr(file, "name", "")
        self._position = 0
        self._closing = False

    def _put(self, data: bytes) -> None:
        written = self._file.write(data)
        # Only an unbuffered file may take part of the data.
        while isinstance(self._file, io.RawIOBase) and written != len(data):
            if written is None:
                raise BlockingIOError("clzip cannot write to a non-blocking file")
            data = data[written:]
            written = self._file.write(data)

    def _run(self, data: Buffer, mode: int) -> int:
        if self.closed:
            raise ValueError("I/O operation on closed file")
        return self._compressor._run(data, mode, self._put)

    def write(self, data: Buffer, /) -> int:
        size = self._run(data, zlib.Z_NO_FLUSH)
        self._position += size
        return size

    def flush(self, zlib_mode: int = zlib.Z_SYNC_FLUSH) -> None:
        if not self._closing or self.closed:  # the base class flushes as it closes
            self._run(b"", zlib_mode)
            if hasattr(self._file, "flush"):
                self._file.flush()

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        position = offset + (self._position if whence == io.SEEK_CUR else 0)
        if whence == io.SEEK_END or position < self._position:
            raise io.UnsupportedOperation("a compressed file being written can only seek forwards")
        while self._position < position:
            self.write(bytes(min(position - self._position, _READ_BYTES)))
        return position

    def tell(self) -> int:
        return self._position

    def writable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True  # or else TextIOWrapper leaves out UTF-16's byte order mark

    def close(self) -> None:
        if self.closed:
            return
        self._closing = True
        try:
            self._run(b"", zlib.Z_FINISH)
        finally:
            super().close()
            if self._owns_file:
                self._file.close()


@overload
def open(
    filename: _File,
    mode: Literal["r", "rb", "w", "wb", "a", "ab", "x", "xb"] = "rb",
    compresslevel: int = ...,
    encoding: None = None,
    errors: None = None,
    newline: None = None,
    *,
    format: Format = ...,
    device: str | int | None = ...,
    threads: int = ...,
) -> io.BufferedIOBase: ...
@overload
def open(
    filename: _File,
    mode: Literal["rt", "wt", "at", "xt"],
    compresslevel: int = ...,
    encoding: str | None = ...,
    errors: str | None = ...,
    newline: str | None = ...,
    *,
    format: Format = ...,
    device: str | int | None = ...,
    threads: int = ...,
) -> io.TextIOWrapper: ...
@overload
def open(
    filename: _File,
    mode: str,
    compresslevel: int = ...,
    encoding: str | None = ...,
    errors: str | None = ...,
    newline: str | None = ...,
    *,
    format: Format = ...,
    device: str | int | None = ...,
    threads: int = ...,
) -> io.BufferedIOBase | io.TextIOWrapper: ...
def open(
    filename: _File,
    mode: str = "rb",
    compresslevel: int = DEFAULT_LEVEL,
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
    *,
    format: Format = "gzip",
    device: str | int | None = None,
    threads: int = 0,
) -> io.BufferedIOBase | io.TextIOWrapper:
    """Open a compressed file, given as a path or a binary file object, as gzip.open does.

    The mode is "r", "w", "a" or "x", with "t" for text. A file object is not closed.
    """
    is_text = "t" in mode
    action = mode.replace("t" if is_text else "b", "", 1)
    if action not in ("r", "w", "a", "x"):
        raise ArgumentError(f"invalid mode: {mode!r}")
    if action == "a" and format in ("zlib", "raw"):
        raise ArgumentError(f"a {format} stream cannot be appended to; only gzip and bgzf can")
    # All arguments are tried before the file is opened, so that a mistake does not empty it.
    if is_text:
        encoding = io.text_encoding(encoding)
        io.TextIOWrapper(io.BytesIO(), encoding, errors, newline)
    elif (encoding, errors, newline) != (None, None, None):
        raise ArgumentError("encoding, errors and newline need a text mode")
    owns_file = isinstance(filename, _PATHS)
    if not owns_file and not hasattr(filename, "read" if action == "r" else "write"):
        raise TypeError(f"filename must be a path or a file, not {type(filename).__name__}")

    def file() -> Any:
        return builtins.open(filename, action + "b") if isinstance(filename, _PATHS) else filename

    binary: Any
    if action == "r":
        how = decoding(format)
        reader = _Reader(file(), owns_file, how, may_be_empty=format == "gzip")
        binary = io.BufferedReader(reader, _READ_BYTES)
    else:
        compressor = Compressor(settings(compresslevel, format, device=device, threads=threads))
        binary = _Writer(file(), owns_file, compressor)
    return io.TextIOWrapper(binary, encoding, errors, newline) if is_text else binary
