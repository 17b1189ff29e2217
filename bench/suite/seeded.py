"""Seed bugs in a project, and time `auditgate diff` against the project's own test command.

Usage: python3 bench/suite/seeded.py AUDITGATE PROJECT --files 'src/**/*.py' --own 'python -m pytest -x -q'

Each bug flips one operator, in place, and is taken out again. The project must have no uncommitted change, and its
own command must pass. That command runs outside the sandbox, so use a project that you trust. The gate's time is
that of its whole verdict: the first failure, the second run, and the run on the earlier code.
"""

import argparse
import contextlib
import json
import os
import random
import re
import shlex
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

FLIPS = {
    " == ": " != ", " != ": " == ", " === ": " !== ", " !== ": " === ", " <= ": " > ", " >= ": " < ", " < ": " >= ",
    " > ": " <= ", " + 1": " - 1", " - 1": " + 1", " and ": " or ", " && ": " || ", " is not ": " is ",
}  # fmt: skip
CODE_LINE = re.compile(r"\s+(\} else )?(if|elif|return|while) [^#]*[^.]$")


class Bug(NamedTuple):
    file: Path
    line: int
    old: str


class Trial(NamedTuple):
    own_seconds: float
    own_fails: bool
    gate_seconds: float
    rules: set[str]


def candidates(project: Path, pattern: str) -> Iterator[Bug]:
    for file in sorted(project.glob(pattern)):
        if "test" in file.name:
            continue
        for number, line in enumerate(file.read_text().splitlines()):
            if CODE_LINE.match(line):
                yield from (Bug(file, number, old) for old in FLIPS if old in line)


@contextlib.contextmanager
def seeded(bug: Bug) -> Iterator[None]:
    original = bug.file.read_bytes()
    lines = original.decode().splitlines(keepends=True)
    lines[bug.line] = lines[bug.line].replace(bug.old, FLIPS[bug.old], 1)
    try:
        bug.file.write_bytes("".join(lines).encode())
        yield
    finally:
        bug.file.write_bytes(original)


def timed(command: list[str], folder: Path, limit: float, env: dict[str, str]) -> tuple[float, int, str]:
    began = time.perf_counter()
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=folder, env=env, start_new_session=True, **pipes) as process:
        try:
            output, _ = process.communicate(timeout=limit)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            output = b""
    return time.perf_counter() - began, process.returncode, output.decode(errors="replace")


def attempt(bug: Bug, options: argparse.Namespace, home: str) -> Trial:
    gate = [options.binary, "diff", "--format", "json"]
    with seeded(bug):
        own_seconds, status, _ = timed(shlex.split(options.own), options.project, options.limit, dict(os.environ))
        if status == 0:
            return Trial(own_seconds, False, 0, set())
        environment = {**os.environ, "AUDITGATE_HOME": home, "AUDITGATE_MODEL": "none"}
        gate_seconds, _, output = timed(gate, options.project, 300, environment)
    rules = {finding["rule"] for finding in json.loads(output)["findings"] if finding["blocking"]}
    return Trial(own_seconds, True, gate_seconds, rules)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=os.path.abspath)
    parser.add_argument("project", type=lambda path: Path(path).resolve())
    parser.add_argument("--files", required=True, help="a glob of the files to put bugs in")
    parser.add_argument("--own", required=True, help="the project's test command, told to stop at the first failure")
    parser.add_argument("--bugs", type=int, default=10)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--limit", type=float, default=60, help="seconds after which the own command has hung")
    parser.add_argument("--seconds", type=float, default=90, help="start no new bug after this long")
    options = parser.parse_args()
    if subprocess.run(["git", "diff", "--quiet", "HEAD"], cwd=options.project, check=False).returncode:
        sys.exit("the project has uncommitted changes")
    bugs = list(candidates(options.project, options.files))
    random.Random(options.seed).shuffle(bugs)

    trials, began = [], time.monotonic()
    print("| Bug | Own command | auditgate diff | Rules |\n|---|--:|--:|---|")
    with tempfile.TemporaryDirectory() as home:
        for bug in bugs[: options.bugs]:
            if time.monotonic() - began > options.seconds:
                break
            trial = attempt(bug, options, home)
            trials.append(trial)
            caught = f"{trial.gate_seconds:.2f} s | {', '.join(sorted(trial.rules)) or 'MISSED'}"
            verdict = caught if trial.own_fails else "| no test fails"
            place = f"{bug.file.relative_to(options.project)}:{bug.line + 1}"
            print(f"| {place} | {trial.own_seconds:.2f} s | {verdict} |", flush=True)
    found = [trial for trial in trials if trial.own_fails]
    print(f"\nThe own command finds {len(found)} of {len(trials)}; the gate misses {sum(not t.rules for t in found)}.")
    if raced := [trial for trial in found if "test-fails" in trial.rules]:
        print(
            f"Medians: own {statistics.median(t.own_seconds for t in raced):.2f} s,"
            f" gate {statistics.median(t.gate_seconds for t in raced):.2f} s,"
            f" {statistics.median(t.own_seconds / t.gate_seconds for t in raced):.1f} times sooner."
        )


if __name__ == "__main__":
    main()
