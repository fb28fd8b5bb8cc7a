"""The OpenCL devices that the `device` argument counts."""

from typing import NamedTuple

from . import _native


class Device(NamedTuple):
    """An OpenCL device. `why_not_auto` is None if device="auto" would use it."""

    platform: str
    name: str
    driver: str
    kind: str
    memory_bytes: int
    why_not_auto: str | None


def devices() -> list[Device]:
    """Return the devices, in the order of their indices. The first call loads OpenCL."""
    found: list[Device] = []
    while fields := _native.device(len(found)):
        found.append(Device(*fields))
    return found
