"""Seeded arrays of numbers, raw images and grids, as instruments and programs save them."""

import itertools
import math
import random
import struct
import sys
from collections.abc import Iterator


def noise(rng: random.Random) -> Iterator[float]:
    return (rng.gauss(0, 1) for _ in itertools.count())


def counts(rng: random.Random) -> Iterator[float]:
    return (rng.expovariate(1) for _ in itertools.count())


def walk(rng: random.Random) -> Iterator[float]:
    return itertools.accumulate(value / 30 for value in noise(rng))


def wave(rng: random.Random) -> Iterator[float]:
    period, hiss = 10 ** rng.uniform(1, 4), rng.choice((0, 0.001, 0.05))
    return (math.sin(at / period) + hiss * value for at, value in enumerate(noise(rng)))


def ramp(rng: random.Random) -> Iterator[float]:
    step, wrap = rng.choice((1, 0.5, 0.1, 0.001)), rng.choice((360, 5000, 10**9))
    return (at % wrap * step for at in itertools.count())


def plateaus(rng: random.Random) -> Iterator[float]:
    longest = rng.choice((4, 30, 400))
    for value in noise(rng):
        yield from itertools.repeat(value, rng.randint(1, longest))


def sparse(rng: random.Random) -> Iterator[float]:
    share = rng.choice((0.003, 0.02, 0.1, 0.4))
    return (value if rng.random() < share else 0 for value in counts(rng))


def spots(rng: random.Random) -> Iterator[float]:
    """An image of round spots on a flat ground: a mask, labels, or stars that fade outwards."""
    width, largest = rng.choice((128, 256, 500, 1024)), rng.choice((4, 12, 40))
    fades, labelled = rng.random() < 0.4, rng.random() < 0.5
    live: list[tuple[int, int, int, float]] = []
    for y in itertools.count():
        if rng.random() < width / (40 * largest**1.5):
            radius = rng.randint(2, largest)
            live.append((rng.randrange(width), y + radius, radius, rng.random() if labelled else 1))
        live = [spot for spot in live if y < spot[1] + spot[2]]
        row = [0.0] * width
        for centre_x, centre_y, radius, peak in live:
            for x in range(max(centre_x - radius, 0), min(centre_x + radius, width)):
                depth = 1 - math.hypot(x - centre_x, y - centre_y) / radius
                if depth > 0:
                    row[x] = peak * (depth if fades else 1)
        yield from row


def array(rng: random.Random) -> Iterator[bytes]:
    signal = rng.choice((noise, counts, walk, wave, ramp, plateaus, sparse, spots, spots))(rng)
    code, order = rng.choice("BBhhiqfffdd"), rng.choice("<<<<>")
    if code in "fd":
        scale, places = 10 ** rng.randrange(3), rng.choice((0, 1, 2, 3, 20, 20))
        return (struct.pack(order + code, round(scale * value, places)) for value in signal)
    scale, modulus = rng.choice((3, 20, 100, 1000)), 256 ** struct.calcsize(code)
    return (struct.pack(order + code.upper(), round(scale * value) % modulus) for value in signal)


def grid(rng: random.Random) -> Iterator[bytes]:
    """The points of a grid in two or three dimensions, row by row, perhaps each with a value."""
    code, order = rng.choice("fffddi"), rng.choice("<<<<>")
    steps = (1, 1, 2, 10) if code == "i" else (0.001, 0.01, 0.05, 0.1, 0.25, 1 / 3, 1, 2.5)
    sides = rng.choice(((8, 21, 32, 50, 100, 181, 360, 1000),) * 2 + ((5, 10, 16, 32, 50),))
    axes = [
        (rng.choice(sides), rng.choice((0, 0, 0, 1, -180, 100)), rng.choice(steps))
        for _ in range(3 if max(sides) < 100 else 2)
    ]
    axes[-1] = (sys.maxsize, *axes[-1][1:])
    backwards, places = rng.random() < 0.5, rng.choice((None, None, 2, 20))
    for rest in itertools.count():
        point: list[float] = []
        for side, first, step in axes:
            rest, index = divmod(rest, side)
            point.insert(0 if backwards else len(point), first + index * step)
        if places is not None:
            point.append(round(100 * math.sin(point[0]) * math.cos(point[1]), places))
        yield struct.pack(order + code * len(point), *(map(int, point) if code == "i" else point))
