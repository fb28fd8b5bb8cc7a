"""compressobj, judged by zlib."""

import zlib

import pytest

import clzip


@pytest.mark.parametrize(("wbits", "format"), [(15, "zlib"), (31, "gzip"), (-15, "raw")])
@pytest.mark.parametrize("step", [999, 262144, 10**9])
def test_slicing_does_not_change_the_bytes(large, wbits, format, step):
    compressor = clzip.compressobj(4, zlib.DEFLATED, wbits)
    pieces = [compressor.compress(large[at : at + step]) for at in range(0, len(large), step)]
    assert b"".join(pieces) + compressor.flush() == clzip.compress(large, 4, format=format)


@pytest.mark.parametrize("mode", [zlib.Z_SYNC_FLUSH, zlib.Z_FULL_FLUSH, zlib.Z_PARTIAL_FLUSH])
def test_a_flush_delivers_everything(text, large, mode):
    compressor, reader = clzip.compressobj(), zlib.decompressobj()
    for piece in (text, b"", large, b"x"):
        assert reader.decompress(compressor.compress(piece) + compressor.flush(mode)) == piece
    assert reader.decompress(compressor.flush()) == b""
    assert reader.eof


def test_a_full_flush_forgets(text):
    compressor = clzip.compressobj(wbits=-15)
    compressor.compress(text)
    compressor.flush(clzip.Z_FULL_FLUSH)
    assert zlib.decompress(compressor.compress(text) + compressor.flush(), -15) == text


def test_dictionary(text):
    compressor = clzip.compressobj(zdict=text)
    packed = compressor.compress(text[:2000]) + compressor.flush()
    assert len(packed) < 100
    assert zlib.decompressobj(zdict=text).decompress(packed) == text[:2000]


def test_use_after_the_end():
    compressor = clzip.compressobj()
    compressor.flush()
    with pytest.raises(zlib.error, match="ended"):
        compressor.compress(b"more")


def test_a_bad_argument_leaves_the_stream_whole():
    compressor = clzip.compressobj()
    packed = compressor.compress(b"kept")
    with pytest.raises(TypeError):
        compressor.compress("text")
    with pytest.raises(ValueError, match="flush"):
        compressor.flush(99)
    assert zlib.decompress(packed + compressor.flush()) == b"kept"


@pytest.mark.parametrize("options", [{"wbits": 9}, {"wbits": 0}, {"method": 7}, {"level": 13}])
def test_refused(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        clzip.compressobj(**options)
