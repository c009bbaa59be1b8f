"""What the benchmarks share: run a command in a fresh process and report its time and peak memory."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

CROSSFOOT = str(Path(sys.executable).with_name("crossfoot"))


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float


def measure(*command: object, repeats: int = 1) -> Cost:
    """The fastest of `repeats` runs. Exit status 1 means that a check raised something, which is no failure."""
    costs = []
    for _ in range(repeats):
        started = time.perf_counter()
        with subprocess.Popen(
            [str(part) for part in command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        ) as child:
            errors = child.stderr.read().decode()
            _, status, usage = os.wait4(child.pid, 0)
        if os.waitstatus_to_exitcode(status) not in (0, 1) or "Traceback" in errors:
            sys.exit(f"{command} failed:\n{errors}")
        kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
        costs.append(Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, kilobytes / 1024))
    return min(costs, key=lambda cost: cost.seconds)


def report(label: str, cost: Cost) -> None:
    print(f"{label:<58} {cost.seconds:8.2f} s {cost.cpu_seconds:8.2f} s CPU {cost.megabytes:7.0f} MB", flush=True)
