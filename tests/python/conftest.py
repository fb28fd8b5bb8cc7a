import os
import random
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def text():
    return (ROOT / "corpus/samples/prose.txt").read_bytes()


@pytest.fixture(scope="session")
def large():
    """Several chunks of the samples, with noise between them."""
    noise = random.Random(1)
    samples = [path.read_bytes() for path in sorted((ROOT / "corpus/samples").iterdir())]
    return b"".join(sample + noise.randbytes(20_000) for sample in samples * 4)


@pytest.fixture(scope="session")
def device():
    return os.environ.get("CLZIP_TEST_DEVICE") or "0"
