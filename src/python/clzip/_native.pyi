from typing import TypeAlias, final

from typing_extensions import Buffer

# level, clzip_format, threads, mtime, device, dictionary
_Settings: TypeAlias = tuple[int, int, int, int, str | None, bytes]

VERSION: str
MAX_LEVEL: int
MAX_THREADS: int

def compress(data: Buffer, settings: _Settings, /) -> bytes: ...
def compress_many(buffers: tuple[Buffer, ...], settings: _Settings, /) -> list[bytes]: ...
def decompress(data: Buffer, settings: _Settings, /) -> bytes: ...
def device(index: int, /) -> tuple[str, str, str, str, int, str | None] | None: ...

@final
class Stream:
    def __new__(cls, encodes: bool, settings: _Settings, /) -> Stream: ...
    def run(
        self, data: Buffer, start: int, out: Buffer, mode: int, /
    ) -> tuple[int, int, bool, Exception | None]: ...
