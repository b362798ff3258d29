#!/usr/bin/env python3
"""Measures what running nothing costs, and what loading a large file costs, beside the peers on PATH.

The empty script runs beside JavaScriptCore's shell. The large file runs beside Node: it has many small functions, of
which a few are called, either at its top level or inside one function, as a bundle has them. Each figure is the least
of its runs.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SHAPES = [
    """function sum{n}(items, limit) {{
  let total = {n};
  for (let i = 0; i < items.length; i++) {{
    if (items[i] > limit) total += items[i] * 2;
  }}
  return total;
}}
""",
    """function describe{n}(user, options) {{
  const name = user.first + " " + user.last;
  if (options && options.short) return name.slice(0, {n} % 7);
  return {{ id: {n}, name, total: sum{previous}(user.scores, 3) }};
}}
""",
    """function select{n}(rows, key) {{
  const wanted = rows.filter((row) => row[key] !== undefined);
  return wanted.length === 0 ? "none of {n}" : wanted.join(", ");
}}
""",
]


def functions(size):
    n = 0
    while size > 0:
        text = SHAPES[n % len(SHAPES)].format(n=n, previous=n - 1)
        yield text
        size -= len(text)
        n += 1
    yield 'if (describe1({ first: "a", last: "b", scores: [5] }).total !== 10) throw new Error("wrong sum");\n'


def write_large(path, size, opening="", closing=""):
    with path.open("w") as file:
        file.write(opening)
        file.writelines(functions(size))
        file.write(closing)


def run(command):
    """Wall time and processor time, in ms."""
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ), 0)
    wall = time.perf_counter() - start
    if status != 0:
        sys.exit(f"{' '.join(command)} failed")
    return wall * 1000, (usage.ru_utime + usage.ru_stime) * 1000


def peak_memory(command):
    """In MB. A child starts with its parent's peak, so that parent must be smaller than Python."""
    timed = subprocess.run(["time", "--format=%M", *command], stderr=subprocess.PIPE, text=True, check=True)
    return int(timed.stderr.split()[-1]) / 1024


def compare(path, runs, fanjet, peer):
    commands = {"fanjet": [fanjet, "run", str(path)]}
    if found := shutil.which(peer):
        commands[peer] = [found, str(path)]
    times = {name: [] for name in commands}
    for _ in range(runs):
        for name, command in commands.items():
            times[name].append(run(command))
    figures = {}
    for name, command in commands.items():
        wall, cpu = map(min, zip(*times[name], strict=True))
        figures[name] = (wall, cpu, peak_memory(command))
        print(f"{path.name:12}{name:8}{wall:8.1f} ms{cpu:8.1f} ms cpu{figures[name][2]:8.1f} MB")
    if peer in figures:
        wall, cpu, memory = (ours / theirs for ours, theirs in zip(figures["fanjet"], figures[peer], strict=True))
        print(f"{path.name:12}{'ratio':8}{wall:8.2f}{cpu:11.2f}{memory:15.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fanjet", help="the binary")
    parser.add_argument("--megabytes", type=int, default=48, help="the size of the large file")
    parser.add_argument("--runs", type=int, default=3, help="how often it runs; the empty script, 30 times that")
    args = parser.parse_args()
    if not shutil.which("time"):
        sys.exit("This needs GNU time. On Debian, run: sudo apt-get install time")
    with tempfile.TemporaryDirectory() as folder:
        empty, flat, wrapped = (Path(folder, name) for name in ("empty.js", "flat.js", "wrapped.js"))
        empty.touch()
        compare(empty, args.runs * 30, args.fanjet, "jsc")
        write_large(flat, args.megabytes * 10**6)
        compare(flat, args.runs, args.fanjet, "node")
        write_large(wrapped, args.megabytes * 10**6, "(function () {\n", "})();\n")
        compare(wrapped, args.runs, args.fanjet, "node")


if __name__ == "__main__":
    main()
