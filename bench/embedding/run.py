#!/usr/bin/env python3
"""Measure Fanjet as a service would use it, or check its rewinds with real libraries.

    run.py                        peers, requests, odd and neighbours
    run.py rewinds [WORKLOAD...]  each workload, or all of `apps`, as the set-up of a sealed engine

The programs are in src/bin, and each says what it does.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))

import workloads  # noqa: E402

MEASUREMENTS = ["peers", "requests", "odd", "neighbours"]


def request_bundles(folder: Path) -> list[str]:
    paths = []
    for source in sorted((HERE / "requests").glob("*.js")):
        path = folder / source.name
        path.write_text(workloads.bundle(source, workloads.ROOT))
        paths.append(str(path))
    return paths


def scripts_and_checksums(names: list[str], folder: Path) -> list[str]:
    selected = workloads.select(workloads.ROOT, names or ["apps"])
    scripts = [workloads.assemble(workload, workloads.ROOT, 0, folder) for workload in selected]
    return [argument for script in scripts for argument in (str(script.path), script.checksum)]


def run(program: str, arguments: list[str]) -> int:
    with tempfile.TemporaryDirectory() as folder:
        if program == "requests":
            arguments = request_bundles(Path(folder))
        elif program == "rewinds":
            arguments = scripts_and_checksums(arguments, Path(folder))
        cargo = ["cargo", "run", "--quiet", "--release", "--manifest-path", str(HERE / "Cargo.toml")]
        return subprocess.run([*cargo, "--bin", program, "--", *arguments], check=False).returncode


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", nargs="?", choices=[*MEASUREMENTS, "rewinds"])
    parser.add_argument("arguments", nargs="*")
    options = parser.parse_args()
    programs = [options.program] if options.program else MEASUREMENTS
    return max(run(program, options.arguments) for program in programs)


if __name__ == "__main__":
    sys.exit(main())
