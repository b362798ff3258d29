#!/usr/bin/env python3
"""Run workloads in Fanjet's stress modes, and fail on a broken graph, a crash, a wrong checksum or a time-out.

    stress.py target/release/fanjet                        every workload in every mode
    stress.py target/release/fanjet apps/ajv --mode llvm   a part

A workload that cannot finish in a mode says so in its header: `// too slow for: gc`.
"""

import argparse
import os
import shlex
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import workloads
from workloads import Script

MODES = {
    "cranelift": "--jit-stress --backend cranelift",
    "llvm": "--jit-stress --backend llvm",
    "deopt": "--deopt-stress --backend cranelift",
    "slices": "--slice-stress --backend cranelift",
    "gc": "--gc-stress --jit-stress --backend cranelift",
}
# LLVM needs minutes for all the warm functions of a script of this many bytes. There it gets only the hot ones.
LARGE_SCRIPT = 20_000
LLVM_FOR_HOT_CODE = "--jit-stress"
SLOWEST_SHOWN = 5


@dataclass(frozen=True)
class Run:
    workload: str
    mode: str
    script: Script

    def flags(self) -> str:
        if self.mode == "llvm" and self.script.path.stat().st_size > LARGE_SCRIPT:
            return LLVM_FOR_HOT_CODE
        return MODES[self.mode]


@dataclass(frozen=True)
class Outcome:
    run: Run
    seconds: float
    failure: str | None

    def __str__(self) -> str:
        verdict = f"FAILED under {self.run.flags()}: {self.failure}" if self.failure else "ok"
        return f"{self.run.workload:30} {self.run.mode:10} {self.seconds:6.1f} s  {verdict}"


def plan(options: argparse.Namespace, folder: Path) -> list[Run]:
    """Large scripts come first, so that no core is left with a long run at the end."""
    runs = []
    for workload in workloads.select(workloads.ROOT, options.selection or workloads.suites(workloads.ROOT)):
        name = f"{workload.parent.name}/{workload.stem}"
        script = workloads.assemble(workload, workloads.ROOT, options.rounds, folder)
        too_slow = " ".join(workloads.header(workload, "too slow for")).split()
        for mode in options.mode or MODES:
            if mode in too_slow:
                print(f"{name:30} {mode:10} skipped: too slow")
            else:
                runs.append(Run(name, mode, script))
    return sorted(runs, key=lambda run: -run.script.path.stat().st_size)


def execute(run: Run, options: argparse.Namespace) -> Outcome:
    start = time.perf_counter()
    result = workloads.measure([options.fanjet, "run", *shlex.split(run.flags())], run.script, options.timeout)
    outcome = Outcome(run, time.perf_counter() - start, result if isinstance(result, str) else None)
    print(f"{outcome}\n", end="", flush=True)
    return outcome


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("fanjet", help="the fanjet binary")
    parser.add_argument("selection", nargs="*", help="a suite (a folder) or suite/workload; all by default")
    parser.add_argument("--mode", action="append", choices=MODES, help="all by default")
    parser.add_argument("--rounds", type=int, default=1, help="stress modes compile within the first")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="how many runs at once")
    parser.add_argument("--timeout", type=int, default=300, help="seconds for one run")
    parser.add_argument("--keep", type=Path, help="write the assembled scripts to this folder, to run one again")
    options = parser.parse_intermixed_args()

    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        with ThreadPoolExecutor(options.jobs) as pool:
            outcomes = list(pool.map(lambda run: execute(run, options), plan(options, folder)))

    slowest = sorted(outcomes, key=lambda outcome: -outcome.seconds)[:SLOWEST_SHOWN]
    failures = [outcome for outcome in outcomes if outcome.failure]
    print("\nSlowest:", *slowest, sep="\n")
    print(f"\n{len(failures)} of {len(outcomes)} runs failed", *failures, sep="\n")
    return int(bool(failures))


if __name__ == "__main__":
    sys.exit(main())
