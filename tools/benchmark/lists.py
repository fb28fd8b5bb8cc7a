"""Seeded lists whose every line has a name twice: links, macros, entities and translations."""

import itertools
import random
from collections.abc import Iterator

FORMS = (
    "[{0:<6}]\t{{{0}}}\n",
    "{0}={0}\n",
    '  "{0}": "{0}",\n',
    '#define {0} "{0}"\n',
    '<a href="{0}">{0}</a>\n',
    "{0}\t\\{0}\n",
    "[{0:<8}] \\{0}\n",
)
ONSETS = ("b", "c", "d", "f", "g", "l", "m", "n", "p", "r", "s", "t", "w", "br", "st", "th", "")
RHYMES = ("a", "e", "i", "o", "an", "er", "in", "on", "ed", "al", "it", "ut", "ing", "ess", "ow")


def word(rng: random.Random) -> str:
    return "".join(rng.choice(ONSETS) + rng.choice(RHYMES) for _ in range(rng.randint(1, 3)))


def name_list(rng: random.Random) -> Iterator[bytes]:
    """A name is an initial, which goes through the alphabet, and a stem. It may have two cases."""
    form, stems = rng.choice(FORMS), [word(rng) for _ in range(rng.choice((11, 30, 200, 2000)))]
    cases, per_initial, step = rng.choice(("a", "aA")), rng.randint(1, 5), rng.randint(1, 5)
    shuffled = rng.random() < 0.5
    for index in itertools.count():
        turn = index // per_initial
        stem = rng.choice(stems) if shuffled else stems[(index * step + turn) % len(stems)]
        for first in cases:
            yield form.format(chr(ord(first) + turn % 26) + stem).encode()
