"""What tools/bench-cli times. Each scenario prints its rows, then its ratios."""

import itertools
import os
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import genomics
from processes import Command, Usage, medians, run

HERE = Path(__file__).resolve().parent
SOURCE_SUFFIXES = {".c", ".cc", ".cpp", ".h", ".hpp", ".py"}
CORES = len(os.sched_getaffinity(0))


@dataclass(frozen=True)
class Setup:
    clzip: Path
    corpus: Path
    tree: Path
    scratch: Path
    large_bytes: int
    peer_bytes: int
    budget_s: float
    sweep_s: float
    file_count: int
    tsv: Path | None

    def data(self, size: int) -> Path:
        """A file of this size, made of copies of the corpus."""
        path = self.scratch / f"data-{size}"
        if not path.exists():
            with self.corpus.open("rb") as source, path.open("wb") as target:
                length = self.corpus.stat().st_size
                done = 0
                while done < size:
                    done += os.sendfile(
                        target.fileno(), source.fileno(), done % length, size - done
                    )
        return path


def show(label: str, size: int, usage: Usage) -> float:
    """Prints a row, and returns its speed."""
    speed = size / 1e6 / usage.wall_s
    print(
        f"  {label:<26} {size / 1e6:9.1f} MB {usage.wall_s:9.4f} s {speed:8.0f} MB/s"
        f" {usage.cpu_s * 1e9 / size:8.2f} CPU s/GB {usage.peak_mib:6.0f} MiB peak"
    )
    return speed


def require_round_trip(original: Path, *pipeline: Command) -> None:
    run(*pipeline, ["cmp", "-", original])


def stream(setup: Setup) -> None:
    """`clzip -c` on the large file and on an eighth of it, against pigz"""
    # On a new machine this one compiles the kernels, and would use up the budget for repeats.
    first = run([setup.clzip, "-c", setup.data(setup.large_bytes)])
    show("clzip -c, first run", setup.large_bytes, first)
    for size in (setup.large_bytes, setup.large_bytes // 8):
        peer_size = min(size, setup.peer_bytes)
        ours, theirs = medians(
            setup.budget_s,
            partial(run, [setup.clzip, "-c", setup.data(size)]),
            partial(run, ["pigz", "-6", "-c", setup.data(peer_size)]),
        )
        ratio = show("clzip -c", size, ours) / show("pigz -6 -c", peer_size, theirs)
        cpu_ratio = (theirs.cpu_s / peer_size) / (ours.cpu_s / size)
        print(f"  => {ratio:.1f}x pigz's speed, with 1/{cpu_ratio:.1f} of its CPU time")
    sample = setup.data(setup.large_bytes // 8)
    require_round_trip(sample, [setup.clzip, "-c", sample], [setup.clzip, "-dc"])


def pipe(setup: Setup) -> None:
    """`cat FILE | clzip` against `cat FILE | cat`"""
    size, peer_size = setup.large_bytes, min(setup.large_bytes, setup.peer_bytes)
    ours, theirs = medians(
        setup.budget_s,
        partial(run, ["cat", setup.data(size)], [setup.clzip]),
        partial(run, ["cat", setup.data(peer_size)], ["cat"]),
    )
    print(
        f"  => {show('cat | clzip', size, ours) / show('cat | cat', peer_size, theirs):.0%} of cat"
    )


def auto(setup: Setup) -> None:
    """--device auto against cpu, from 1 KB up by factors of 4"""
    for level in (1, 6, 12):
        size = 1000
        while size <= setup.large_bytes:
            command: Command = [setup.clzip, f"-{level}", "-c", setup.data(size), "--device"]
            chosen, cpu = medians(
                setup.budget_s / 4,
                partial(run, [*command, "auto"]),
                partial(run, [*command, "cpu"]),
                most_runs=15,
            )
            lost = chosen.wall_s > max(1.1 * cpu.wall_s, cpu.wall_s + 0.005)
            print(
                f"  level {level:2} {size:13,} bytes: auto {1e3 * chosen.wall_s:9.2f} ms,"
                f" cpu {1e3 * cpu.wall_s:9.2f} ms, {chosen.wall_s / cpu.wall_s:5.2f}x"
                + ("  AUTO LOSES" if lost else "")
            )
            if cpu.wall_s >= setup.sweep_s:
                break
            size *= 4


def cores(setup: Setup) -> None:
    """--device cpu against pigz, on one thread and on all"""
    for level, threads in ((6, 1), (6, CORES), (9, CORES)):
        size = min(setup.large_bytes, setup.corpus.stat().st_size * -(-threads // 2))
        options: Command = [f"-{level}", f"-p{threads}", "-c", setup.data(size)]
        ours, theirs = medians(
            setup.budget_s,
            partial(run, [setup.clzip, "--device=cpu", *options]),
            partial(run, ["pigz", *options]),
        )
        label = f"-{level} -p{threads}"
        ratio = show(f"clzip {label}", size, ours) / show(f"pigz {label}", size, theirs)
        print(f"  => {ratio:.2f}x pigz")


def tiny(setup: Setup) -> None:
    """a file of 100 KB, against gzip"""
    size = 100_000
    trials = [partial(run, [name, "-c", setup.data(size)]) for name in (str(setup.clzip), "gzip")]
    ours, theirs = medians(setup.budget_s, *trials, most_runs=51)
    print(f"  => {show('gzip -c', size, theirs) / show('clzip -c', size, ours):.2f}x gzip's time")


def tree(setup: Setup) -> None:
    """-r over many source files, against pigz"""
    found = (p for p in setup.tree.rglob("*") if p.suffix in SOURCE_SUFFIXES and p.is_file())
    sources = sorted(itertools.islice(found, setup.file_count))
    if not sources:
        sys.exit(f"{setup.tree} holds no source files")
    root = setup.scratch / "sources"
    copies = [root / str(index // 40) / str(index) for index in range(setup.file_count)]
    pairs = list(zip(itertools.cycle(sources), copies, strict=False))

    def trial(program: str | Path) -> Usage:
        shutil.rmtree(root, ignore_errors=True)
        for source, copy in pairs:
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, copy)
        return run([program, "-r", root])

    size = sum(source.stat().st_size for source, _ in pairs)
    (theirs,) = medians(setup.budget_s, partial(trial, "pigz"), most_runs=3)
    (ours,) = medians(setup.budget_s, partial(trial, setup.clzip), most_runs=3)
    run(["gzip", "-dr", root])
    if any(source.read_bytes() != copy.read_bytes() for source, copy in pairs):
        sys.exit("the tree did not survive its round trip")
    ratio = show("clzip -r", size, ours) / show("pigz -r", size, theirs)
    print(f"  => {ratio:.1f}x pigz, on {len(copies)} files")


def decompress(setup: Setup) -> None:
    """`clzip -dc` of its own output, and of pigz's, against pigz and igzip"""
    size, peer_size = setup.large_bytes, min(setup.large_bytes, setup.peer_bytes)
    large, small, foreign = (setup.scratch / f"{name}.gz" for name in ("large", "small", "foreign"))
    run([setup.clzip, "-c", setup.data(size)], output=large)
    run([setup.clzip, "-c", setup.data(peer_size)], output=small)
    run(["pigz", "-c", setup.corpus], output=foreign)
    require_round_trip(setup.data(peer_size), [setup.clzip, "-dc", small])

    def speed(program: str | Path, path: Path, plain_size: int) -> float:
        (usage,) = medians(setup.budget_s, partial(run, [program, "-dc", path]))
        return show(f"{Path(program).name} -dc {path.name}", plain_size, usage)

    ours = speed(setup.clzip, large, size)
    for peer in ("pigz", "igzip"):
        print(f"  => {ours / speed(peer, small, peer_size):.1f}x {peer}")
    corpus_size = setup.corpus.stat().st_size
    ratio = speed(setup.clzip, foreign, corpus_size) / speed("pigz", foreign, corpus_size)
    print(f"  => {ratio:.2f}x pigz on pigz's output")


def zip_with_peer(setup: Setup) -> tuple[str, Usage, int]:
    """Takes one core for minutes, so it may run beside other scenarios."""
    path = setup.scratch / "peer.zip"
    command: Command = ["zip", "-r", "-6", "-y", "-q"]
    label = "zip -r -6"
    if not shutil.which("zip"):
        command, label = [sys.executable, HERE / "zip_with_python.py"], "Python's zipfile"
    usage = run([*command, path, setup.tree.name], cwd=setup.tree.parent)
    return label, usage, path.stat().st_size


def checked_size(path: Path, share: int) -> int:
    """Reads one core's share of the entries, which checks their CRCs."""
    size = 0
    with zipfile.ZipFile(path) as archive:
        for entry in archive.infolist()[share::CORES]:
            with archive.open(entry) as data:
                while piece := data.read(1 << 22):
                    size += len(piece)
    return size


def zip_tree(setup: Setup, peer: Callable[[], tuple[str, Usage, int]] | None) -> None:
    """--zip of the whole tree, against Info-ZIP or else Python's zipfile"""
    path = setup.scratch / "clzip.zip"

    def trial() -> Usage:
        path.unlink(missing_ok=True)
        return run([setup.clzip, "--zip", "-o", path, setup.tree.name], cwd=setup.tree.parent)

    trial()  # fills the page cache
    (ours,) = medians(setup.budget_s, trial, most_runs=3)
    with ThreadPoolExecutor(CORES) as pool:
        size = sum(pool.map(partial(checked_size, path), range(CORES)))
    speed = show("clzip --zip", size, ours)
    print(f"  the archive has {path.stat().st_size:,} bytes")
    if peer:
        label, theirs, peer_size = peer()
        ratio = speed / show(label, size, theirs)
        print(
            f"  => 1/{ratio:.1f} of the time, and {path.stat().st_size / peer_size:.2%} of the size"
        )


def bgzf(setup: Setup) -> None:
    """BGZF of FASTQ and VCF: size against bgzip, and speed in memory against libdeflate"""
    paths = [setup.scratch / kind for kind in genomics.KINDS]
    with ThreadPoolExecutor(CORES) as pool:
        generator: Command = [sys.executable, HERE / "genomics.py"]
        list(pool.map(lambda path: run([*generator, path.name, "8000000"], output=path), paths))
    for path in paths if shutil.which("bgzip") else []:
        ours = subprocess.check_output([setup.clzip, "--bgzf", "-c", path])
        theirs = subprocess.check_output(["bgzip", "-c", path])
        print(f"  {path.name}: {len(ours) / len(theirs):.2%} of bgzip's size")
    options = ["--mode=bgzf", "--peers=libdeflate", f"--repeat={setup.large_bytes // 4}"]
    subprocess.run([HERE.parent / "bench", *options, *paths], check=True)


def pigz_levels(setup: Setup) -> None:
    """pigz's levels on the corpus, as rows for tools/chart"""
    size, packed = setup.corpus.stat().st_size, setup.scratch / "pigz.gz"
    rows = ["name\tlevel\tpercent\tmb_per_s\n"]
    for level in (1, 3, 6, 9):
        command: Command = ["pigz", f"-{level}", "-c", setup.corpus]
        (usage,) = medians(setup.budget_s / 4, partial(run, command, output=packed))
        percent = 100 * packed.stat().st_size / size
        speed = show(f"pigz -{level} ({percent:.2f}%)", size, usage)
        rows.append(f"pigz\t{level}\t{percent:.3f}\t{speed:.1f}\n")
    if setup.tsv:
        setup.tsv.write_text("".join(rows))
