#!/usr/bin/env python3
"""Run test262 and compare the result with the list of known failures.

    conformance/test262.py ~/test262 [built-ins/RegExp ...]

Exits 1 if a test fails that is not listed, if a listed test passes, or if the engine crashes or hangs.
"""

import argparse
import enum
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
KNOWN_FAILURES = HERE / "known-failures.txt"
DEFAULT_ENGINE = f"{shlex.quote(str(HERE.parent / 'target/release/fanjet'))} run --test-host"
DEFAULT_PATHS = ["annexB", "built-ins", "intl402", "language"]

# Standard features that Fanjet leaves out. Proposals are left out too.
OMITTED_FEATURES = {"Atomics.waitAsync", "IsHTMLDDA", "tail-call-optimization"}


class Verdict(enum.Enum):
    PASS = "pass"
    FAIL = "fail"
    CRASH = "crash"
    HANG = "hang"


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    detail: str = ""


@dataclass(frozen=True)
class Test:
    """A test file and its front matter (see INTERPRETING.md in test262)."""

    path: Path
    flags: list[str]
    features: list[str]
    includes: list[str]
    expected_error: str | None

    @staticmethod
    def read(path: Path) -> "Test":
        front_matter = re.search(r"/\*---(.*?)---\*/", path.read_text(encoding="utf-8"), re.S)
        # A top-level key starts in the first column, and its value runs to the next such key.
        entries = re.split(r"^(\w+):", front_matter[1] if front_matter else "", flags=re.M)
        words = {key: re.findall(r"\w[\w.-]*", value) for key, value in zip(entries[1::2], entries[2::2])}
        negative = words.get("negative")
        error = negative[negative.index("type") + 1] if negative else None
        return Test(path, words.get("flags", []), words.get("features", []), words.get("includes", []), error)

    def needs_other_agents(self) -> bool:
        """Whether it starts other threads, or is for a thread that may not sleep."""
        return "atomicsHelper.js" in self.includes or "CanBlockIsFalse" in self.flags

    def harness(self) -> list[str]:
        if "raw" in self.flags:
            return []
        return ["assert.js", "sta.js", *(["doneprintHandle.js"] if "async" in self.flags else []), *self.includes]

    def strictness(self) -> list[bool]:
        """For each run, whether to put a "use strict" directive first."""
        if "onlyStrict" in self.flags:
            return [True]
        return [False] if {"module", "noStrict", "raw"} & set(self.flags) else [False, True]


@dataclass(frozen=True)
class Runner:
    checkout: Path
    engine: list[str]
    timeout: float

    def run(self, test: Test) -> Outcome:
        for strict in test.strictness():
            if strict:
                # Beside the test, so that relative imports resolve.
                with tempfile.NamedTemporaryFile(dir=test.path.parent, suffix=".strict") as copy:
                    Path(copy.name).write_bytes(b'"use strict";' + test.path.read_bytes())
                    outcome = self.run_file(test, Path(copy.name))
            else:
                outcome = self.run_file(test, test.path)
            if outcome.verdict is not Verdict.PASS:
                return Outcome(outcome.verdict, f"{'strict mode: ' if strict else ''}{outcome.detail}")
        return Outcome(Verdict.PASS)

    def run_file(self, test: Test, file: Path) -> Outcome:
        harness = [str(self.checkout / "harness" / name) for name in test.harness()]
        command = [*self.engine, *(["--module"] if "module" in test.flags else []), *harness, str(file)]
        try:
            result = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=self.timeout)
        except subprocess.TimeoutExpired:
            return Outcome(Verdict.HANG, f"no result in {self.timeout:g} s")
        first_error_line = result.stderr.strip().partition("\n")[0]
        if result.returncode not in (0, 1):
            return Outcome(Verdict.CRASH, f"exit status {result.returncode}: {first_error_line}")
        if test.expected_error:
            passed = result.returncode == 1 and first_error_line.startswith(test.expected_error)
            detail = f"expected {test.expected_error}, got {first_error_line or 'no error'}"
        else:
            passed = result.returncode == 0 and ("async" not in test.flags or "Test262:AsyncTestComplete" in result.stdout)
            detail = first_error_line or result.stdout.strip() or "never completed"
        return Outcome(Verdict.PASS) if passed else Outcome(Verdict.FAIL, detail)


def proposed_features(checkout: Path) -> set[str]:
    lines = (checkout / "features.txt").read_text(encoding="utf-8").splitlines()
    proposed = lines[: lines.index("## Standard language features")]
    return {line.split()[0] for line in proposed if line.strip() and not line.startswith("#")}


def find_tests(checkout: Path, paths: list[str]) -> Iterator[Test]:
    omitted = OMITTED_FEATURES | proposed_features(checkout)
    for path in (checkout / "test" / path for path in paths):
        for file in [path] if path.is_file() else sorted(path.rglob("*.js")):
            if "_FIXTURE" in file.name:
                continue
            test = Test.read(file)
            if omitted.isdisjoint(test.features) and not test.needs_other_agents():
                yield test


def compare(outcomes: dict[str, Outcome], prune: bool) -> bool:
    """Prints each difference from the known failures, and tells whether there were none."""
    lines = KNOWN_FAILURES.read_text(encoding="utf-8").splitlines()
    fixed = {line for line in lines if line in outcomes and outcomes[line].verdict is Verdict.PASS}
    broken = {
        name: outcome
        for name, outcome in outcomes.items()
        if outcome.verdict is not Verdict.PASS and not (outcome.verdict is Verdict.FAIL and name in lines)
    }
    for name, outcome in broken.items():
        print(f"{outcome.verdict.value}: {name}: {outcome.detail[:200]}")
    for name in sorted(fixed):
        print(f"now passes: {name}" + ("" if prune else " (--prune removes it from the list)"))
    if prune:
        KNOWN_FAILURES.write_text("".join(f"{line}\n" for line in lines if line not in fixed), encoding="utf-8")
    return not broken and (prune or not fixed)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path, help="a checkout of https://github.com/tc39/test262")
    parser.add_argument("paths", nargs="*", default=DEFAULT_PATHS, help="folders or files under its test folder")
    parser.add_argument("--engine", default=DEFAULT_ENGINE, help="the command line to which files are appended")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="how many tests run at once")
    parser.add_argument("--timeout", type=float, default=60, help="seconds after which a run counts as a hang")
    parser.add_argument("--sample", type=int, default=1, metavar="N", help="run every Nth test")
    parser.add_argument("--prune", action="store_true", help="remove tests that pass from the known failures")
    options = parser.parse_intermixed_args()

    runner = Runner(options.checkout.resolve(), shlex.split(options.engine), options.timeout)
    try:
        tests = list(find_tests(runner.checkout, options.paths))[:: options.sample]
        with ThreadPoolExecutor(options.jobs) as pool:
            results = list(pool.map(runner.run, tests))
    except OSError as error:
        parser.error(str(error))
    if not tests:
        parser.error(f"no tests under {' '.join(options.paths)}")

    names = (test.path.relative_to(runner.checkout / "test").as_posix() for test in tests)
    as_listed = compare(dict(zip(names, results)), options.prune)
    passed = sum(result.verdict is Verdict.PASS for result in results)
    print(f"{passed} of {len(tests)} tests pass ({passed / len(tests):.2%})")
    return 0 if as_listed else 1


if __name__ == "__main__":
    sys.exit(main())
