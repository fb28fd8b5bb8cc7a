"""The codecs, on a Dask cluster of local processes, with a reader that has no clzip."""

import json
import subprocess
import sys

import dask.array as da
import numcodecs
import numpy as np
import psutil
import pytest
import zarr
from distributed import Client, LocalCluster

import clzip
from clzip.numcodecs import GZip
from clzip.zarr import GzipCodec

DATA = (np.arange(240_000, dtype="<i4") ** 2 // 1000 % 5003).reshape(400, 600)

STOCK_READER = """
import sys
sys.modules["clzip"] = None
import zarr
sys.stdout.buffer.write(zarr.open_array(sys.argv[1])[:].tobytes())
"""


@pytest.fixture(scope="module")
def client():
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=2,
            host="127.0.0.1",
            dashboard_address=None,
            # The scheduler serves health checks even without a dashboard; keep them on loopback.
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        Client(cluster) as client,
    ):
        family = [psutil.Process(), *psutil.Process().children(recursive=True)]
        bound = {link.laddr.ip for process in family for link in process.net_connections()}
        assert bound == {"127.0.0.1"}
        yield client


@pytest.mark.parametrize(
    ("version", "codec", "chunk"), [(2, GZip, "1.2"), (3, GzipCodec, "c/1/2")], ids=["v2", "v3"]
)
def test_cluster_writes_and_stock_codec_reads(client, tmp_path, version, codec, chunk):
    array = zarr.create_array(
        tmp_path,
        shape=DATA.shape,
        chunks=(100, 200),
        dtype=DATA.dtype,
        compressors=codec(level=10, threads=1),
        zarr_format=version,
    )
    client.compute(
        da.store(da.from_array(DATA, (100, 200)), array, lock=False, compute=False), True
    )

    # These very bytes show that the workers used clzip, at a level that the stock codec lacks.
    assert (tmp_path / chunk).read_bytes() == clzip.compress(DATA[100:200, 400:600], 10)
    if version == 2:
        stored = json.loads((tmp_path / ".zarray").read_text())["compressor"]
        assert stored == numcodecs.GZip(9).get_config()
    else:
        stored = json.loads((tmp_path / "zarr.json").read_text())["codecs"][-1]
        assert stored == zarr.codecs.GzipCodec(level=9).to_dict()
    command = [sys.executable, "-c", STOCK_READER, tmp_path]
    assert subprocess.check_output(command, timeout=120) == DATA.tobytes()
    assert np.array_equal(array[:], DATA)


@pytest.mark.parametrize("data", [DATA, np.asfortranarray(DATA), DATA.astype("M8[s]")])
def test_interchangeable_with_the_stock_codec(data):
    for writer, reader in [(GZip(), numcodecs.GZip()), (numcodecs.GZip(), GZip())]:
        packed = writer.encode(data)
        assert reader.decode(packed) == data.tobytes("A")
        out = np.empty_like(data)
        reader.decode(packed, out)
        assert np.array_equal(out, data)


def test_replaces_the_stock_codec_only_on_request():
    config = {"id": "gzip", "level": 3}
    assert type(numcodecs.get_codec(config)) is numcodecs.GZip
    numcodecs.register_codec(GZip)
    try:
        assert numcodecs.get_codec(config).encode(DATA) == clzip.compress(DATA, 3)
    finally:
        numcodecs.register_codec(numcodecs.GZip)
