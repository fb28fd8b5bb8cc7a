"""gzip and zlib compression on a GPU, or on the CPU with the same bytes.

`compress`, `decompress` and `open` stand in for the gzip module's, and `compressobj` for zlib's.
"""

from zlib import (
    DEFLATED,
    MAX_WBITS,
    Z_BEST_COMPRESSION,
    Z_BEST_SPEED,
    Z_DEFAULT_COMPRESSION,
    Z_FINISH,
    Z_FULL_FLUSH,
    Z_NO_COMPRESSION,
    Z_NO_FLUSH,
    Z_SYNC_FLUSH,
)

from ._buffers import compress, compress_many, decompress
from ._devices import Device, devices
from ._errors import ArgumentError, BadGzipFile, DeviceError, TruncatedError, error
from ._files import open
from ._native import MAX_LEVEL
from ._native import VERSION as _VERSION
from ._streams import Compressor, compressobj

__version__ = _VERSION

__all__ = [
    "DEFLATED",
    "MAX_LEVEL",
    "MAX_WBITS",
    "Z_BEST_COMPRESSION",
    "Z_BEST_SPEED",
    "Z_DEFAULT_COMPRESSION",
    "Z_FINISH",
    "Z_FULL_FLUSH",
    "Z_NO_COMPRESSION",
    "Z_NO_FLUSH",
    "Z_SYNC_FLUSH",
    "ArgumentError",
    "BadGzipFile",
    "Compressor",
    "Device",
    "DeviceError",
    "TruncatedError",
    "compress",
    "compress_many",
    "compressobj",
    "decompress",
    "devices",
    "error",
    "open",
]
