"""Threads, forks and the end of the process."""

import gzip
import multiprocessing
import subprocess
import sys
import threading
import zlib
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

import clzip

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


def test_threads_with_different_settings(large):
    jobs = [(large[: 9000 * n], n % 7) for n in range(1, 80)]
    with ThreadPoolExecutor(40) as pool:
        results = list(pool.map(lambda job: clzip.compress(*job), jobs))
        assert list(pool.map(clzip.decompress, results)) == [data for data, _ in jobs]
    assert results == [clzip.compress(*job) for job in jobs]


def test_threads_sharing_a_file(tmp_path):
    lines = [b"%d\n" % n * 2000 for n in range(200)]
    with clzip.open(tmp_path / "file", "wb") as file, ThreadPoolExecutor(8) as pool:
        list(pool.map(file.write, lines))
    written = gzip.decompress((tmp_path / "file").read_bytes())
    assert len(written) == sum(map(len, lines))
    assert all(line in written for line in lines)


CALLS = {
    "compress": clzip.compress,
    "compress_many": lambda data: clzip.compress_many([data]),
    "decompress": clzip.decompress,
    "compressobj": lambda data: clzip.compressobj().compress(data),
}


@pytest.mark.parametrize("name", CALLS)
def test_the_gil_is_released(large, name):
    """With switching off, this thread runs during a call only if the call lets it."""
    data = bytearray(zlib.compress(large * 4, 1))
    finished = threading.Event()

    def work():
        for _ in range(200):
            if not finished.is_set():
                CALLS[name](data)
        finished.set()

    def data_is_in_use():
        try:
            data.append(0)
        except BufferError:
            return True
        data.pop()
        return False

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    worker = threading.Thread(target=work)
    worker.start()
    try:
        while not data_is_in_use():
            assert not finished.wait(0.0005)
    finally:
        finished.set()
        worker.join()
        sys.setswitchinterval(interval)


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.parametrize("on_device", [False, True])
def test_multiprocessing_after_use(large, device, method, on_device):
    compress = partial(clzip.compress, device=device if on_device else "cpu", threads=3)
    expected = compress(large)
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map_async(compress, [large] * 4).get(120) == [expected] * 4
        assert pool.apply_async(clzip.decompress, [expected]).get(120) == large
    assert compress(large) == expected


def test_fork_while_another_thread_compresses(large):
    expected = clzip.compress(large)
    stop = threading.Event()

    def keep_busy():
        while not stop.is_set():
            assert clzip.compress(large) == expected

    with ThreadPoolExecutor(1) as threads:
        busy = threads.submit(keep_busy)
        try:
            for _ in range(8):
                with multiprocessing.get_context("fork").Pool(1) as pool:
                    assert pool.apply_async(clzip.compress, [large]).get(60) == expected
        finally:
            stop.set()
        busy.result()


ENDINGS = {
    "unfinished stream": "c = clzip.compressobj(device=device); c.compress(data)",
    "child that exits normally": """
clzip.compress(data, device=device)
c = clzip.compressobj(); c.compress(data)
if os.fork():
    assert os.wait()[1] == 0
    c.flush()
""",
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_the_process_ends_cleanly(device, ending):
    start = f"import clzip, os; device = {device!r}; data = os.urandom(999).hex().encode() * 999\n"
    command = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", start + ENDINGS[ending]]
    result = subprocess.run(command, capture_output=True, timeout=60)
    assert (result.returncode, result.stderr) == (0, b"")


def test_a_file_left_open_is_completed_at_exit(tmp_path):
    script = "import clzip; file = clzip.open('left.gz', 'wt'); file.write('line' * 999_999)"
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True, timeout=60)
    assert gzip.decompress((tmp_path / "left.gz").read_bytes()) == b"line" * 999_999
