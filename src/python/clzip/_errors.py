"""Exceptions. Each derives from what gzip and zlib raise in its place, so old handlers catch it."""

import gzip
import zlib


class error(zlib.error):
    """The base of clzip's exceptions."""


class ArgumentError(error, ValueError):
    """A value is out of range, or a call is out of order."""


class BadGzipFile(error, gzip.BadGzipFile):
    """The input is damaged, or is not in a format that clzip reads."""


class TruncatedError(error, EOFError):
    """The compressed input ends early."""


class DeviceError(error):
    """The device that was asked for is missing or unusable."""


# By clzip_status.
_CLASSES: dict[int, type[Exception]] = {
    1: ArgumentError,
    2: MemoryError,
    4: DeviceError,
    11: TruncatedError,
    **dict.fromkeys((10, 12, 13, 14, 15, 16), BadGzipFile),
}


def error_for(status: int, text: bytes) -> Exception:
    """Called by the extension module."""
    return _CLASSES.get(status, error)(text.decode(errors="replace"))
