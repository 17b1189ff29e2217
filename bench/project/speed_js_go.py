"""Times `diff` on a one-file change beside the compiler's own check of the project, which is what finds broken callers.

    python3 bench/project/speed_js_go.py BINARY FOLDER

FOLDER holds clean checkouts of hono, with its packages installed, and of gin, with its modules downloaded.
Each run is a new process. Every file is put back.
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

RUNS = 5
TSC = ["node_modules/.bin/tsc", "--noEmit", "-p", "tsconfig.build.json"]


class Subject(NamedTuple):
    """A project, one of its files, a name there that other files use, and the compiler's command."""

    folder: str
    file: str
    name: str
    peer: list[str]


SUBJECTS = [
    Subject("hono", "src/utils/url.ts", "mergePath", TSC),
    Subject("gin", "internal/bytesconv/bytesconv.go", "StringToBytes", ["go", "vet", "./..."]),
]


@contextmanager
def restored(file: Path) -> Iterator[str]:
    original = file.read_text()
    try:
        yield original
    finally:
        file.write_text(original)


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: list[str], root: Path, file: Path, text: str, runs: int) -> str:
    """Returns the median wall and processor times, and the verdict. Each run sees a text that no cache has seen."""
    walls, processors = [], []
    for _ in range(runs):
        file.write_text(f"{text}\n// {time.time_ns()}\n")
        with tempfile.TemporaryDirectory() as home:
            environment = os.environ | {"AUDITGATE_HOME": home, "AUDITGATE_MODEL": "none"}
            start, used = time.perf_counter(), processor_seconds()
            done = subprocess.run(command, cwd=root, env=environment, capture_output=True, check=False)
            walls.append(time.perf_counter() - start)
            processors.append(processor_seconds() - used)
    verdict = "fails" if done.returncode else "passes"
    return f"{statistics.median(walls):.2f} s ({statistics.median(processors):.2f} s CPU), {verdict}"


def main(binary: str, folder: Path) -> None:
    print("| Project | Change | auditgate diff | Compiler | Its command |\n|---|---|---|---|---|")
    for subject in SUBJECTS:
        root = folder / subject.folder
        file = root / subject.file
        subprocess.run(subject.peer, cwd=root, capture_output=True, check=False)  # it gets a warm cache
        with restored(file) as text:
            for label, changed in (("sound", text), ("a rename, callers left", text.replace(subject.name, "Renamed"))):
                ours = measure([binary, "diff", "--no-run"], root, file, changed, RUNS)
                theirs = measure(subject.peer, root, file, changed, 3)
                print(f"| {subject.folder} | {label} | {ours} | {theirs} | `{' '.join(subject.peer)}` |", flush=True)


if __name__ == "__main__":
    main(os.path.abspath(sys.argv[1]), Path(sys.argv[2]).resolve())
