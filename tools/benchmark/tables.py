"""Seeded tables of counters, dates, labels and readings, in the layouts that programs export."""

import datetime
import itertools
import json
import math
import random
import struct
import uuid
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

LABELS = (
    ("true", "false"),
    ("Y", "N"),
    ("ok", "warning", "error"),
    ("GET", "POST", "PUT", "DELETE"),
    ("north", "south", "east", "west", "central"),
    ("pending", "paid", "shipped", "delivered", "returned", "cancelled"),
    ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"),
    ("US", "DE", "FR", "GB", "JP", "BR", "IN", "CN", "ES", "IT", "NL", "SE"),
)
TIME_FORMATS = ("%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%SZ", "%d/%b/%Y:%H:%M:%S", "%H:%M:%S")
DATE_FORMATS = ("%Y-%m-%d", "%m/%d/%Y", "%Y%m%d", "%d %B %Y")
NAMES = ("id", "time", "status", "value", "amount", "region", "count", "key", "price", "level")


@dataclass(frozen=True)
class Column:
    """Its values, and how one is written as text and as a field of `struct`."""

    values: Iterator[float]
    text: Callable[[float], str]
    field: str
    quoted: bool = False


def rising(rng: random.Random, start: int, step: int) -> Iterator[int]:
    """Evenly, with a few gaps, or at random times."""
    steps: Sequence[Callable[[], int]] = (
        lambda: step,
        lambda: step,
        lambda: step * (1 if rng.random() < 0.9 else rng.randrange(2, 5)),
        lambda: round(step * rng.expovariate(0.5)),
    )
    draw = rng.choice(steps)
    return itertools.accumulate((draw() for _ in itertools.count()), initial=start)


def picks(rng: random.Random, count: int) -> Iterator[int]:
    """Numbers below `count`: in turn, at random, mostly the first, or in runs."""
    skew, stay = rng.choice((0, 1, 3)), rng.choice((1, 1, 1, 5, 60))
    weights = list(itertools.accumulate((rank + 1) ** -skew for rank in range(count)))
    in_turn = rng.random() < 0.15
    for turn in itertools.count():
        value = turn % count if in_turn else rng.choices(range(count), cum_weights=weights)[0]
        yield from itertools.repeat(value, stay if in_turn else rng.randint(1, stay))


def counter(rng: random.Random) -> Column:
    start = rng.choice((0, 1, 1000, rng.randrange(10**6), rng.randrange(10**9)))
    form = rng.choice(("%d", "%d", "%d", "%08d", "ID%06d", "0x%08x"))
    values = rising(rng, start, rng.choice((1, 1, 1, 4, 10)))
    return Column(values, lambda value: form % value, rng.choice("IIQ"), form[0] != "%")


def moment(rng: random.Random) -> Column:
    step = rng.choice((1, 5, 60, 900, 3600, 86400))
    form = rng.choice(DATE_FORMATS if step >= 3600 else TIME_FORMATS)
    values = rising(rng, rng.randrange(10**9, 18 * 10**8) // step * step, step)
    if rng.random() < 0.25:
        return Column(values, str, "Q")

    def text(value: float) -> str:
        return datetime.datetime.fromtimestamp(value, datetime.timezone.utc).strftime(form)

    return Column(values, text, rng.choice("Qd"), True)


def label(rng: random.Random) -> Column:
    words = rng.choice(LABELS)
    return Column(picks(rng, len(words)), lambda value: words[int(value)], rng.choice("BHI"), True)


def amount(rng: random.Random) -> Column:
    return Column(picks(rng, rng.choice((1, 5, 20, 100, 1000))), str, rng.choice("HIQ"))


def reading(rng: random.Random) -> Column:
    scale, places = 10 ** rng.uniform(-1, 3), rng.choice((1, 2, 2, 3, 6))
    drift, period = scale * rng.choice((0.002, 0.02, 0.3)), rng.choice((24, 288, 10**9))
    walk = itertools.accumulate(rng.gauss(0, drift) for _ in itertools.count())
    values = (
        round(scale * (2 + math.sin(math.tau * row / period)) + offset, places)
        for row, offset in enumerate(walk)
    )
    return Column(values, lambda value: f"{value:.{places}f}", rng.choice("fd"))


def identifier(rng: random.Random) -> Column:
    pool = [rng.getrandbits(64) for _ in range(rng.choice((8, 200, 5000)))]
    texts: Sequence[Callable[[float], str]] = (
        lambda value: str(uuid.UUID(int=int(value) ** 2)),
        lambda value: f"10.{int(value) % 4}.{int(value) >> 8 & 255}.{int(value) >> 16 & 255}",
        lambda value: f"user{int(value) % 10000}@example.com",
    )
    return Column((pool[i] for i in picks(rng, len(pool))), rng.choice(texts), "Q", True)


def columns(rng: random.Random) -> list[Column]:
    first = rng.choice((counter, counter, moment, moment, label, reading))
    others = (counter, moment, label, label, amount, amount, reading, reading, identifier)
    count = rng.choice((0, 1, 1, 2, 3, 5, 9))
    return [make(rng) for make in (first, *rng.choices(others, k=count))]


def text_table(rng: random.Random) -> Iterator[bytes]:
    table = columns(rng)
    names = rng.sample(NAMES, len(table))

    def literals(cells: Sequence[str]) -> list[str]:
        return [json.dumps(v) if c.quoted else v for c, v in zip(table, cells, strict=True)]

    def named(form: str, joint: str, cells: Sequence[str]) -> str:
        return joint.join(form.format(*pair) for pair in zip(names, cells, strict=True))

    layouts: Sequence[Callable[[Sequence[str]], str]] = (
        ",".join,
        ",".join,
        "\t".join,
        lambda cells: ";".join(literals(cells)),
        lambda cells: " ".join(cell.rjust(14) for cell in cells),
        lambda cells: named("{}={}", " ", cells),
        lambda cells: "{" + named('"{}":{}', ",", literals(cells)) + "}",
        lambda cells: "  {\n" + named('    "{}": {}', ",\n", literals(cells)) + "\n  },",
        lambda cells: "<row>" + named("<{0}>{1}</{0}>", "", cells) + "</row>",
        lambda cells: "INSERT INTO events VALUES (" + ", ".join(literals(cells)) + ");",
    )
    layout, ending = rng.choice(layouts), rng.choice(("\n", "\n", "\r\n"))
    encoding = "utf-16-le" if rng.random() < 0.08 else "ascii"
    while True:
        yield (layout([c.text(next(c.values)) for c in table]) + ending).encode(encoding)


def binary_table(rng: random.Random) -> Iterator[bytes]:
    table = columns(rng)
    record = struct.Struct(rng.choice("<<@>") + "".join(column.field for column in table))
    while True:
        yield record.pack(*(next(column.values) for column in table))
