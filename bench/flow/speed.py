"""Prints the CPU time of `audit --no-model` on each project, for one binary beside another.

usage: speed.py BINARY OTHER_BINARY PROJECT...
"""

import resource
import sys
import tempfile
from pathlib import Path

from blocking import audit

RUNS = 3


def seconds(binary: str, project: Path) -> float:
    with tempfile.TemporaryDirectory() as home:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        audit(str(Path(binary).resolve()), project, home)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main(binary: str, other: str, *projects: str) -> None:
    print(f"{'CPU seconds, least of ' + str(RUNS):<32}{Path(binary).name:>14}{Path(other).name:>14}")
    for project in map(Path, projects):
        ours, theirs = (min(seconds(each, project) for _ in range(RUNS)) for each in (binary, other))
        print(f"{project.name:<32}{ours:>14.2f}{theirs:>14.2f}")


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
