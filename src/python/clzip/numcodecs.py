"""A numcodecs codec, for Zarr format 2. Its id is "gzip", so the stock codec reads its chunks."""

from __future__ import annotations

from typing import Any

from numcodecs.abc import Codec
from numcodecs.compat import ensure_contiguous_ndarray, ndarray_copy

from ._buffers import compress, decompress
from ._settings import DEFAULT_LEVEL, settings

__all__ = ["GZip"]


class GZip(Codec):  # type: ignore[misc]  # numcodecs has no types
    """Ordinary gzip chunks. `device` and `threads` follow the codec to workers, but not to disk."""

    codec_id = "gzip"

    def __init__(
        self, level: int = DEFAULT_LEVEL, *, device: str | int | None = None, threads: int = 0
    ) -> None:
        self.level = settings(level, threads=threads)[0]
        self.device = device
        self.threads = threads

    def get_config(self) -> dict[str, Any]:
        """Return a configuration that the stock codec accepts, whose levels end at 9."""
        return {"id": self.codec_id, "level": min(self.level, 9)}

    def encode(self, buf: Any) -> bytes:
        """Return the chunk as gzip."""
        data = ensure_contiguous_ndarray(buf)
        return compress(data, self.level, device=self.device, threads=self.threads)

    def decode(self, buf: Any, out: Any = None) -> Any:
        """Return the chunk's data, in `out` if that is given."""
        return ndarray_copy(decompress(ensure_contiguous_ndarray(buf), threads=self.threads), out)
