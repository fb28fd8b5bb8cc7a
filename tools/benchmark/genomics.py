"""Seeded FASTQ and VCF files with the statistics that matter to a compressor.

Usage: genomics.py fastq|fastq-binned|vcf|vcf-cohort BYTES > FILE
"""

import itertools
import random
import sys
from collections.abc import Callable, Iterator

READ_LENGTH = 151
ADAPTER = "AGATCGGAAGAGCACACGTCTGAACTCCAGTCA" + "G" * READ_LENGTH
COMPLEMENT = str.maketrans("ACGT", "TGCA")
TRANSITION = str.maketrans("ACGT", "GTAC")
COHORT_SAMPLES = 500


def bases(rng: random.Random, count: int) -> str:
    return "".join(rng.choices("ACGT", (29, 21, 21, 29), k=count))


def genome(rng: random.Random) -> str:
    """Unique stretches, diverged copies of one repeat, and microsatellites."""
    repeat = bases(rng, 300)
    parts = []
    for _ in range(600):
        parts.append(bases(rng, rng.randrange(500, 4000)))
        parts.append("".join(b if rng.random() > 0.1 else rng.choice("ACGT") for b in repeat))
        parts.append(bases(rng, rng.randrange(1, 5)) * rng.randrange(4, 16))
    return "".join(parts)


def binned_qualities(rng: random.Random) -> str:
    """Four values, nearly all the best one, as recent Illumina instruments give."""
    poor = rng.choice((1, 2, 2, 3, 5, 12))
    return "".join(
        rng.choices("F:,#", (100 - 2 * poor, 1.2 * poor, 0.8 * poor, 0.02), k=READ_LENGTH)
    )


def full_qualities(rng: random.Random) -> str:
    """Forty values that wander, and sink towards the end of the read."""
    decay = rng.expovariate(20)
    error = 0.0
    scores = []
    for cycle in range(READ_LENGTH):
        if rng.random() < 0.45:
            error = 0.5 * error + rng.expovariate(0.4) * (5 if rng.random() < 0.03 else 1)
        scores.append(chr(33 + max(2, min(41, round(43 - error - decay * cycle)))))
    return "".join(scores)


def fastq(rng: random.Random, qualities: Callable[[random.Random], str]) -> Iterator[str]:
    reference = genome(rng)
    for tile in itertools.count(1101):
        for y in range(1000, 37000, 16):
            for x in sorted(rng.sample(range(1000, 32000, 18), 12)):
                start = rng.randrange(len(reference) - READ_LENGTH)
                insert = reference[start : start + min(READ_LENGTH, int(rng.gauss(350, 90)))]
                if rng.random() < 0.5:
                    insert = insert.translate(COMPLEMENT)[::-1]
                yield (
                    f"@A00417:92:HJKVTDSX2:1:{tile}:{x}:{y} 1:N:0:GTCCGCAT+AGTTCAGG\n"
                    f"{(insert + ADAPTER)[:READ_LENGTH]}\n+\n{qualities(rng)}\n"
                )


def sites(rng: random.Random, mean_gap: int) -> Iterator[str]:
    """The first five columns of sorted variants: mostly transitions, and some indels."""
    for chromosome in itertools.count(1):
        position = 10_000
        for _ in range(20_000):
            position += 1 + int(rng.expovariate(1 / mean_gap))
            ref = bases(rng, 1)
            alt = ref.translate(TRANSITION if rng.random() < 0.67 else COMPLEMENT)
            if rng.random() < 0.13:
                ref, alt = rng.sample([ref, ref + bases(rng, 1 + int(rng.expovariate(0.3)))], 2)
            name = f"rs{rng.randrange(1, 800_000_000)}" if rng.random() < 0.8 else "."
            yield f"chr{chromosome}\t{position}\t{name}\t{ref}\t{alt}"


def vcf_header(samples: int) -> str:
    names = "\t".join(f"S{number:05}" for number in range(samples))
    return f"##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\t{names}\n"


def vcf(rng: random.Random) -> Iterator[str]:
    """One sample with a variant caller's annotations."""
    yield vcf_header(1)
    for site in sites(rng, 800):
        depth = max(4, int(rng.gauss(32, 8)))
        copies = rng.choice((1, 1, 2))
        alt = depth if copies == 2 else max(1, min(depth - 1, int(rng.gauss(depth / 2, 3))))
        quality = int(alt * rng.uniform(26, 38))
        mapping = 60 if rng.random() < 0.85 else rng.uniform(35, 60)
        info = f"AC={copies};AF={copies / 2:.3f};AN=2;DP={depth};ExcessHet=3.0103"
        if copies == 1:
            info += f";BaseQRankSum={rng.gauss(0, 1):.3f};ReadPosRankSum={rng.gauss(0, 1):.3f}"
            call = f"0/1:{depth - alt},{alt}:{depth}:99:{quality},0,{(depth - alt) * 31}"
        else:
            call = f"1/1:0,{alt}:{depth}:{min(99, 3 * depth)}:{quality},{3 * depth},0"
        info += f";FS={rng.expovariate(0.5) * (2 - copies):.3f};MQ={mapping:.2f}"
        info += f";QD={quality / depth:.2f};SOR={rng.lognormvariate(-0.2, 0.4):.3f}"
        yield f"{site}\t{quality - 8}.64\tPASS\t{info}\tGT:AD:DP:GQ:PL\t{call}\n"


def vcf_cohort(rng: random.Random) -> Iterator[str]:
    """Phased genotypes of many samples: most alleles are rare, and neighbours are linked."""
    haplotypes = 2 * COHORT_SAMPLES
    carriers = [0]
    yield vcf_header(COHORT_SAMPLES)
    for site in sites(rng, 40):
        if rng.random() < 0.2:
            carriers = list({*carriers[1:], rng.randrange(haplotypes)})
        else:
            carriers = rng.sample(range(haplotypes), int(haplotypes ** (rng.random() ** 2)))
        calls = bytearray(b"\t0|0" * COHORT_SAMPLES)
        for carrier in carriers:
            calls[2 * carrier + 1] = ord("1")
        info = f"AC={len(carriers)};AF={len(carriers) / haplotypes:g};AN={haplotypes}"
        yield f"{site}\t100\tPASS\t{info};DP={int(rng.gauss(4000, 600))}\tGT{calls.decode()}\n"


KINDS: dict[str, Callable[[random.Random], Iterator[str]]] = {
    "fastq": lambda rng: fastq(rng, full_qualities),
    "fastq-binned": lambda rng: fastq(rng, binned_qualities),
    "vcf": vcf,
    "vcf-cohort": vcf_cohort,
}


def generate(kind: str, size: int) -> bytes:
    """Whole records, just past `size` bytes."""
    data = bytearray()
    records = KINDS[kind](random.Random(kind))
    while len(data) < size:
        data += next(records).encode()
    return bytes(data)


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in KINDS or not sys.argv[2].isdecimal():
        sys.exit(__doc__)
    sys.stdout.buffer.write(generate(sys.argv[1], int(sys.argv[2])))
