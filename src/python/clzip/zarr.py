"""The codec of clzip.numcodecs, in the form that Zarr format 3 takes."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

from zarr.codecs import GzipCodec as StockCodec

from ._settings import DEFAULT_LEVEL
from .numcodecs import GZip

if TYPE_CHECKING:
    from zarr.core.array_spec import ArraySpec
    from zarr.core.buffer import Buffer

__all__ = ["GzipCodec"]


class GzipCodec(StockCodec):
    """Ordinary gzip chunks, under the stock codec's metadata."""

    _codec: GZip

    def __init__(
        self, *, level: int = DEFAULT_LEVEL, device: str | int | None = None, threads: int = 0
    ) -> None:
        self._codec = GZip(level, device=device, threads=threads)
        super().__init__(level=self._codec.get_config()["level"])

    def _encode_sync(self, chunk_bytes: Buffer, chunk_spec: ArraySpec) -> Buffer:
        packed = self._codec.encode(chunk_bytes.as_numpy_array())
        return chunk_spec.prototype.buffer.from_bytes(packed)

    def _decode_sync(self, chunk_bytes: Buffer, chunk_spec: ArraySpec) -> Buffer:
        data = self._codec.decode(chunk_bytes.as_numpy_array())
        return chunk_spec.prototype.buffer.from_bytes(data)

    async def _encode_single(self, chunk_bytes: Buffer, chunk_spec: ArraySpec) -> Buffer:
        return await asyncio.to_thread(self._encode_sync, chunk_bytes, chunk_spec)

    async def _decode_single(self, chunk_bytes: Buffer, chunk_spec: ArraySpec) -> Buffer:
        return await asyncio.to_thread(self._decode_sync, chunk_bytes, chunk_spec)
