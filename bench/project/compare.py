"""Time the check of a one-file change to a Python project, beside ty and mypy checking the project.

Usage: python3 bench/project/compare.py AUDITGATE PROJECT... [--tools FOLDER] [--runs N] [--limit SECONDS]

Each project is a git repository with no uncommitted work, and with its dependencies in .venv. One file is changed
and then put back. Every new process starts with an empty cache. The server is sent the changed file by audit_code.
"""

import argparse
import ast
import json
import os
import re
import statistics
import subprocess
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Change:
    kind: str
    file: Path
    text: str


@dataclass
class Run:
    seconds: float
    cpu: float
    megabytes: float
    output: str

    def cells(self) -> str:
        return f"{self.seconds * 1000:,.0f} ms | {self.cpu * 1000:,.0f} ms | {self.megabytes:,.0f} MB"


def sources(project: Path) -> dict[Path, str]:
    listed = subprocess.run(["git", "ls-files", "*.py"], cwd=project, check=True, capture_output=True, text=True)
    return {project / name: (project / name).read_text(errors="replace") for name in listed.stdout.splitlines()}


def changes(files: dict[Path, str]) -> list[Change]:
    """Pick, among the functions that three or more files import, the one with the median number of importers."""
    imported = Counter(
        name for text in files.values() for names in re.findall(r"(?m)^from \S+ import ([\w, ]+)$", text)
        for name in names.split(", ")
    )
    defined = Counter(name for text in files.values() for name in re.findall(r"def (\w+)\(", text))
    candidates = sorted(
        (imported[name], name, file)
        for file, text in files.items()
        for name in re.findall(r"\n\n\ndef (\w+)\([\w :,]+\)", text)
        if imported[name] >= 3 and defined[name] == 1
    )
    _, name, file = candidates[len(candidates) // 2]
    text = files[file]
    function = next(n for n in ast.parse(text).body if isinstance(n, ast.FunctionDef) and n.name == name)
    lines = text.split("\n")
    lines.insert(function.body[-1].lineno - 1, f"    print({name!r})")
    return [
        Change("a body is edited", file, "\n".join(lines)),
        Change("a parameter is added", file, text.replace(f"def {name}(", f"def {name}(first: int, ")),
        Change("a function is renamed", file, re.sub(rf"\b{name}\b", f"{name}_renamed", text)),
    ]


@contextmanager
def applied(change: Change) -> Iterator[None]:
    original = change.file.read_bytes()
    change.file.write_text(change.text)
    try:
        yield
    finally:
        change.file.write_bytes(original)


def settings(home: str) -> dict[str, str]:
    return {**os.environ, "AUDITGATE_HOME": home, "AUDITGATE_MODEL": "none", "AUDITGATE_RUN": "off"}


def run(command: list[str], project: Path, limit: float) -> Run:
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        child = subprocess.Popen(command, cwd=project, env=settings(home), stdout=output, stderr=subprocess.DEVNULL)
        timer = threading.Timer(limit, child.kill)
        timer.start()
        _, _, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        timer.cancel()
        output.seek(0)
        return Run(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output.read())


def median_run(command: list[str], project: Path, options: argparse.Namespace) -> Run:
    runs = [run(command, project, options.limit)]
    while len(runs) < options.runs and runs[0].seconds < 2:
        runs.append(run(command, project, options.limit))
    return sorted(runs, key=lambda each: each.seconds)[len(runs) // 2]


def served(change: Change, project: Path, options: argparse.Namespace) -> float:
    """Return the median time of a call after the first. Each sends another text, so that no verdict is reused."""
    with tempfile.TemporaryDirectory() as home, subprocess.Popen(
        [options.binary, "serve", "--root", str(project)], env=settings(home), text=True,
        stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
    ) as server:

        def ask(method: str, params: dict[str, object]) -> float:
            start = time.perf_counter()
            request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            print(json.dumps(request), file=server.stdin, flush=True)
            while "id" not in (reply := json.loads(server.stdout.readline())):
                pass
            if "error" in reply or reply["result"].get("isError"):
                raise SystemExit(f"the server refused the call: {reply}")
            return time.perf_counter() - start

        client = {"name": "compare", "version": "1"}
        ask("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        times = []
        for i in range(options.runs + 1):
            path = change.file.relative_to(project).as_posix()
            arguments = {"path": path, "code": f"{change.text}\n# {i}\n", "task_id": str(i)}
            times.append(ask("tools/call", {"name": "audit_code", "arguments": arguments}))
        return statistics.median(times[1:])


def compare(project: Path, options: argparse.Namespace) -> None:
    files = sources(project)
    edits = changes(files)
    tops = sorted({file.relative_to(project).parts[0] for file in files})
    python = str(project / ".venv/bin/python")
    with applied(edits[1]):
        ty = median_run([str(options.tools / "ty"), "check", "--python", python, *tops], project, options)
        mypy = run(
            [str(options.tools / "mypy"), "--cache-dir", os.devnull, "--check-untyped-defs",
             "--python-executable", python, *tops], project, options.limit,
        )
    lines = sum(text.count("\n") for text in files.values())
    print(f"\n{project.name}: {lines:,} lines in {len(files):,} files; {edits[0].file.relative_to(project)} changes\n")
    print("| Check | Time | CPU | Peak memory | Against ty | Blocking findings |\n|---|---|---|---|---|---|")
    for name, result in (("ty check", ty), ("mypy", mypy)):
        stopped = " (stopped unfinished)" if result.seconds >= options.limit else ""
        print(f"| {name}{stopped} | {result.cells()} | | |")
    for change in edits:
        with applied(change):
            fresh = median_run([options.binary, "diff", "--format", "json"], project, options)
        blocking = sum(finding["blocking"] for finding in json.loads(fresh.output)["findings"])
        print(f"| new process: {change.kind} | {fresh.cells()} | {ty.seconds / fresh.seconds:.1f}x | {blocking} |")
    for change in edits:
        seconds = served(change, project, options)
        print(f"| running server: {change.kind} | {seconds * 1000:,.0f} ms | | | {ty.seconds / seconds:.1f}x | |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=os.path.abspath)
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--tools", type=Path, default=Path(), help="the folder of ty and mypy, if not on PATH")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--limit", type=float, default=30, help="seconds after which a checker is stopped")
    options = parser.parse_args()
    for project in options.projects:
        compare(project.resolve(), options)


if __name__ == "__main__":
    main()
