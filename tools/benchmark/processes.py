"""Wall time, CPU time and peak memory of whole processes, start-up and exit included."""

import contextlib
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Usage:
    """Of a pipeline's last process. Linux counts the launcher's memory as the least peak."""

    wall_s: float
    cpu_s: float
    peak_mib: float


def run(*pipeline: Command, output: Path = Path(os.devnull), cwd: Path | None = None) -> Usage:
    """Runs commands joined by pipes, and exits if one fails."""
    with contextlib.ExitStack() as stack:
        sink = stack.enter_context(output.open("wb"))
        children: list[subprocess.Popen[bytes]] = []
        start = time.perf_counter()
        for index, command in enumerate(pipeline):
            source = children[-1].stdout if children else None
            child = subprocess.Popen(
                command,
                stdin=source or subprocess.DEVNULL,
                stdout=sink if index == len(pipeline) - 1 else subprocess.PIPE,
                cwd=cwd,
            )
            children.append(stack.enter_context(child))
            if source:
                source.close()
        _, status, usage = os.wait4(children[-1].pid, 0)
        wall_s = time.perf_counter() - start
        children[-1].returncode = os.waitstatus_to_exitcode(status)
    for command, child in zip(pipeline, children, strict=True):
        if child.returncode:
            sys.exit(f"status {child.returncode} from: {shlex.join(map(str, command))}")
    return Usage(wall_s, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def medians(budget_s: float, *trials: Callable[[], Usage], most_runs: int = 5) -> list[Usage]:
    """Each trial's median run. They take turns, and each stops once it has used the budget."""
    results: list[list[Usage]] = [[] for _ in trials]
    for _ in range(most_runs):
        for trial, runs in zip(trials, results, strict=True):
            if sum(usage.wall_s for usage in runs) < budget_s:
                runs.append(trial())
    return [sorted(runs, key=lambda usage: usage.wall_s)[len(runs) // 2] for runs in results]
