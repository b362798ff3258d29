"""Finds workloads, makes one script of each, and runs it.

A workload defines `oneRound()`, which returns a checksum or a promise of one, and may define `afterRounds()`.
One with `import` statements is bundled by esbuild, for production. Others name what they need from npm:

    // needs: acorn/dist/acorn.js         placed before the workload
    // text: SOURCE = lodash/lodash.js    that file's text, as a string constant
    // es5: ../closures/transducers.js    that workload, as TypeScript compiles it to ES5
    // expect: 1234                       the checksum of every round (Node and JavaScriptCore agree on it)
"""

import hashlib
import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent
TIMED_OUT = 124
PRELUDE = """var __log = typeof console === "object" ? console.log : print;
var __now = typeof performance === "object" ? performance.now.bind(performance) : Date.now;
var self = globalThis, print = __log, read = undefined;
delete globalThis.process;
"""
ROUNDS = """
;(async function () {
  var best = Infinity;
  for (var round = 0; round < %d; round++) {
    var start = __now();
    var checksum = oneRound();
    if (checksum instanceof Promise) checksum = await checksum;
    best = Math.min(best, __now() - start);
    __log("CHECKSUM " + checksum);
  }
  if (typeof afterRounds === "function") afterRounds();
  __log("BEST " + Math.max(best, 0.1));
})();
"""
# Node would wrap a file as a CommonJS module; every engine must see a classic script.
NODE_AS_SCRIPT = """{
  const vm = require("vm"), source = require("fs").readFileSync(process.argv[1], "utf8");
  for (const name of ["module", "exports", "require", "process"]) delete globalThis[name];
  vm.runInThisContext(source);
}"""


Figures = dict[str, float]


@dataclass(frozen=True)
class Script:
    """A workload with all that it needs, in one file."""

    path: Path
    rounds: int
    checksum: str


def suites(root: Path) -> list[str]:
    """The folders that hold workloads."""
    return sorted({path.parent.name for path in root.glob("*/[!_]*.js") if header(path, "expect")})


def select(root: Path, names: list[str]) -> list[Path]:
    """The workloads of each `suite` or `suite/workload`."""
    workloads: list[Path] = []
    for name in names:
        path = root / name
        found = sorted(path.glob("[!_]*.js")) if path.is_dir() else [path.with_suffix(".js")]
        if not found or not found[0].is_file():
            raise SystemExit(f"There is no suite or workload {name}. The suites: {', '.join(suites(root))}")
        workloads += found
    return workloads


def header(workload: Path, key: str) -> list[str]:
    """The values of the workload's `// key: value` lines."""
    return re.findall(rf"^// {key}: (.*)$", workload.read_text(), re.M)


def npm_packages(root: Path) -> Path:
    manifest = root / "package.json"
    digest = hashlib.sha256(manifest.read_bytes()).hexdigest()[:12]
    cache = Path(tempfile.gettempdir()) / f"js-workloads-{digest}"
    if not (cache / "package-lock.json").exists():
        cache.mkdir(exist_ok=True)
        shutil.copyfile(manifest, cache / "package.json")
        subprocess.run(["npm", "install", "--silent", "--ignore-scripts"], cwd=cache, check=True)
    return cache / "node_modules"


def bundle(workload: Path, root: Path) -> str:
    packages = npm_packages(root)
    command = [str(packages / ".bin/esbuild"), str(workload), "--bundle", '--define:process.env.NODE_ENV="production"']
    environment = {**os.environ, "NODE_PATH": str(packages)}
    return subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE, text=True).stdout


def compile_to_es5(program: Path, root: Path) -> str:
    """The program as `tsc` emits it for old browsers, with its helpers for classes, spread and iteration."""
    options = ["--allowJs", "--noCheck", "--target", "ES5", "--downlevelIteration"]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([str(npm_packages(root) / ".bin/tsc"), str(program), *options, "--outDir", folder], check=True)
        return (Path(folder) / program.name).read_text()


def assemble(workload: Path, root: Path, rounds: int, folder: Path) -> Script:
    """Writes the workload's script into `folder`."""
    parts = [PRELUDE]
    for line in header(workload, "text"):
        name, path = line.split(" = ")
        parts.append(f"var {name} = {json.dumps((npm_packages(root) / path).read_text())};")
    for path in header(workload, "needs"):
        base = workload.parent if path.startswith("./") else npm_packages(root)
        parts.append((base / path).read_text())
    for path in header(workload, "es5"):
        parts.append(compile_to_es5(workload.parent / path, root))
    source = workload.read_text()
    parts.append(bundle(workload, root) if re.search(r"^import ", source, re.M) else source)
    script = folder / f"{workload.parent.name}-{workload.name}"
    script.write_text("\n;".join(parts) + ROUNDS % rounds)
    return Script(script, rounds, header(workload, "expect")[0])


def complaint(done: subprocess.CompletedProcess[str]) -> str:
    """Where a run panicked and why, or else the last thing that it said."""
    panic = re.search(r"panicked at .*\n.*", done.stderr)
    return panic[0][:300] if panic else (done.stderr or done.stdout)[-160:]


def measure(command: list[str], script: Script, limit: int) -> Figures | str:
    """One run's figures, or the reason it failed."""
    if Path(command[0]).name == "node":
        command = [*command, "-e", NODE_AS_SCRIPT]
    with tempfile.NamedTemporaryFile("r") as usage:
        wrapper = ["/usr/bin/time", "-f", "%U %S %M", "-o", usage.name, "timeout", str(limit)]
        start = time.perf_counter()
        done = subprocess.run([*wrapper, *command, str(script.path)], capture_output=True, text=True, errors="replace")
        total = time.perf_counter() - start
        user, system, rss = map(float, usage.read().split()[-3:])
    if done.returncode == TIMED_OUT:
        return "timeout"
    best = re.search(r"^BEST (\S+)$", done.stdout, re.M)
    if done.returncode or not best or "panicked at" in done.stderr:
        return f"exit {done.returncode}: {complaint(done)!r}"
    checksums = re.findall(r"^CHECKSUM (.*)$", done.stdout, re.M)
    if checksums != [script.checksum] * script.rounds:
        return f"checksums {sorted(set(checksums))}, expected {script.checksum}"
    return {"total": total * 1000, "cpu": max(user + system, 0.01) * 1000, "peak": float(best[1]), "rss": rss / 1024}
