#!/usr/bin/env python3
"""Writes used.ld, which puts the functions of LLVM that Fanjet runs next to each other.

Usage: driver/link/find_used.py target/release/fanjet

The system maps code 64 kB at a time, and a compilation runs a quarter of LLVM's, from all over it. This script finds
those functions with Valgrind, and covers them with few prefixes of their names. Run it again for a new major version
of LLVM. An old list costs only memory.
"""

import itertools
import re
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

HERE = Path(__file__).resolve().parent
CASES = ["collections-inline", "compare-switch", "number-modulo-division", "typed-all-kinds"]
# The cases are too short to get to the vectorizer.
VECTOR_LOOP = """
function scale(from, to) { for (let i = 0; i < from.length; i++) to[i] = from[i] * 3 + 1; }
for (let i = 0; i < 300; i++) scale(new Float64Array(100), new Float64Array(100));
"""
# A prefix may bring in this many bytes that do not run, beyond as many as do. More make the list shorter.
SPARE_BYTES = 2000
RUST_SYMBOL = re.compile(r"_R|.*17h[0-9a-f]{16}E")


def functions_run(binary, folder):
    loop = folder / "loop.js"
    loop.write_text(VECTOR_LOOP)
    profile = folder / "profile"
    names = set()
    for program in [loop, *(HERE.parents[1] / "tests/cases" / f"{case}.js" for case in CASES)]:
        callgrind = ["valgrind", "-q", "--tool=callgrind", "--demangle=no", "--compress-strings=no"]
        command = [binary, "run", "--jit-stress", "--backend", "llvm", program]
        subprocess.run([*callgrind, f"--callgrind-out-file={profile}", *command], check=True, capture_output=True)
        names.update(re.findall(r"^fn=([^'\n]+)", profile.read_text(), re.MULTILINE))
    return names


def cpp_functions(binary):
    """The name and size of each, sorted."""
    lines = subprocess.run(["nm", "--print-size", binary], check=True, capture_output=True, text=True).stdout
    found = re.findall(r"^\w+ (\w+) [tTwW] (_Z\w+)$", lines, re.MULTILINE)
    return sorted((name, int(size, 16)) for size, name in found if not RUST_SYMBOL.match(name))


def prefixes(functions, used, length):
    """The shortest prefixes that cover the used ones among `functions`, whose names agree up to `length`."""
    used_bytes = sum(size for name, size in functions if name in used)
    if used_bytes == 0:
        return
    if sum(size for _, size in functions) <= 2 * used_bytes + SPARE_BYTES or length >= len(functions[-1][0]):
        yield functions[0][0][:length]
        return
    for _, group in itertools.groupby(functions, key=lambda function: function[0][: length + 1]):
        yield from prefixes(list(group), used, length + 1)


def main():
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    binary = sys.argv[1]
    with tempfile.TemporaryDirectory() as folder:
        used = functions_run(binary, Path(folder))
    patterns = " ".join(f".text.{prefix}*" for prefix in prefixes(cpp_functions(binary), used, 0))
    body = textwrap.fill(patterns, 120, initial_indent="    ", subsequent_indent="    ", break_long_words=False)
    (HERE / "used.ld").write_text(
        "/* Written by find_used.py: the functions of LLVM that Fanjet runs. */\n"
        f"SECTIONS {{\n  .text.used : {{ *libllvm_sys-*.rlib:*(.text.startup .text.LLVM*\n{body}\n  ) }}\n"
        "} INSERT BEFORE .text;\n"
    )


if __name__ == "__main__":
    main()
