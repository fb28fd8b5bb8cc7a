"""Seeded files that a program wrote by filling in one or two templates for each of many names."""

import itertools
import random
from collections.abc import Iterator, Sequence

from lists import word

FORMS = (
    "#define {MACRO} {number}\n",
    "#define {MACRO} 0x{number:04X}\n",
    '    case {MACRO}: return "{snake}";\n',
    '{{ "{snake}", {MACRO}, {count} }},\n',
    "extern {type} {snake}({type} x, int y);\n",
    "def get_{snake}(self):\n    return self._{snake}\n\n",
    "    public void set{Camel}({type} {snake}) {{\n        this.{snake} = {snake};\n    }}\n\n",
    'export {{ default as {Camel} }} from "./{Camel}";\n',
    "import {group}.{last}.{Camel};\n",
    '#: src/{last}.c:{count}\nmsgid "{phrase}"\nmsgstr ""\n\n',
    "{digest:032x}  ./{last}/{snake}.txt\n",
    "/usr/share/{group}/{last}/{snake}.png\n",
    "{address:016x} T {snake}\n",
    '.icon-{kebab}:before {{ content: "\\f{number:03x}"; }}\n',
    '<string name="{snake}">{phrase}</string>\n',
    '<li><a href="{group}/{kebab}.html">{phrase}</a></li>\n',
    "<url><loc>https://example.com/{group}/{kebab}</loc></url>",
    '"{snake}":"{phrase}",',
    '"{kebab}":{{"id":{number},"name":"{kebab}"}},',
    "{snake}\n",
    "{number}\t{last}\t{last}\t{type}\n",
    "0.0.0.0 {kebab}.example\n",
    "{snake}.o: {snake}.c {snake}.h\n\t$(CC) -c {snake}.c\n\n",
    "- name: {kebab}\n  type: {type}\n  default: {count}\n",
    "{last}:x:{number}:{number}::/home/{last}:/bin/sh\n",
    "test_{group}.py::test_{snake}[{count}] PASSED\n",
    "ALTER TABLE {snake} ADD CONSTRAINT {snake}_pkey PRIMARY KEY ({last}_id);\n",
    '\\def\\{Camel}{{\\char"{number:X}}}\n',
    '"n{number}" -> "n{count}" [label="{last}"];\n',
)
TYPES = ("int", "float", "char", "long", "bool", "double")


def names(rng: random.Random) -> Iterator[Sequence[str]]:
    """Of up to three words: at random, in sorted batches, or every combination in turn."""
    most, order = rng.choice((1, 2, 2, 3)), rng.choice(("random", "sorted", "combined"))
    words = [word(rng) for _ in range(rng.choice((20, 100, 500, 3000)))]
    skew = rng.choice((0, 1))
    weights = list(itertools.accumulate((rank + 1) ** -skew for rank in range(len(words))))
    endings = [rng.sample(words, rng.choice((2, 4, 9, 20))) for _ in range(max(most - 1, 1))]
    while True:
        if order == "combined":
            yield from itertools.product([word(rng)], *endings)
            continue
        batch = [
            tuple(rng.choices(words, cum_weights=weights, k=rng.randint(1, most)))
            for _ in range(5000)
        ]
        yield from sorted(set(batch)) if order == "sorted" else batch


def template(rng: random.Random) -> Iterator[bytes]:
    form = "".join(rng.sample(FORMS, rng.choice((1, 1, 1, 2))))
    prefix, group = [word(rng)] * rng.choice((0, 0, 1)), word(rng)
    number, types = rng.choice((0, 1000, rng.randrange(50000))), TYPES[: rng.randint(1, 6)]
    for name in names(rng):
        parts = [*prefix, *name]
        number += 1 if rng.random() < 0.97 else rng.randrange(9)
        group = group if rng.random() < 0.98 else word(rng)
        yield form.format(
            MACRO="_".join(parts).upper(),
            Camel="".join(map(str.title, parts)),
            snake="_".join(parts),
            kebab="-".join(parts),
            phrase=" ".join(parts).capitalize(),
            last=parts[-1],
            group=group,
            type=rng.choice(types),
            number=number,
            address=48 * number,
            count=int(rng.expovariate(0.02)),
            digest=rng.getrandbits(128),
        ).encode()
