"""Measure what the integrity stage adds to a `diff` that runs nothing, on commits that touch tests.

Usage: python3 bench/replay/cost.py AUDITGATE REPOSITORY... [--limit N] [--without BINARY]

The stage has no switch, so a second binary is built from this checkout with its line left out of the pipeline.
Build the first from the same checkout, with -ldflags='-s -w'.
"""

import argparse
import json
import os
import resource
import subprocess
import tempfile
import time
from pathlib import Path

from replay import commits

CHECKOUT = Path(__file__).resolve().parents[2]
ROUNDS = 2


def build_without(folder: Path) -> str:
    stages = CHECKOUT / "internal/gate/stages.go"
    kept = [line for line in stages.read_text().splitlines(keepends=True) if "integrity" not in line]
    (folder / "stages.go").write_text("".join(kept))
    (folder / "overlay.json").write_text(json.dumps({"Replace": {str(stages): str(folder / "stages.go")}}))
    build = ["go", "build", "-ldflags=-s -w", f"-overlay={folder}/overlay.json", "-o", f"{folder}/without"]
    subprocess.run([*build, "./cmd/auditgate"], cwd=CHECKOUT, check=True)
    return f"{folder}/without"


def processor_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cost(binary: str, repository: Path, commit: str, home: str) -> tuple[float, float]:
    """Return the wall and the processor seconds of one diff."""
    environment = {**os.environ, "AUDITGATE_HOME": home, "AUDITGATE_MODEL": "none"}
    wall, processor = time.perf_counter(), processor_time()
    command = [binary, "diff", f"{commit}~1..{commit}", "--no-run"]
    subprocess.run(command, cwd=repository, env=environment, capture_output=True, check=False)
    return time.perf_counter() - wall, processor_time() - processor


def row(repository: Path, options: argparse.Namespace, home: str) -> str:
    totals = {binary: [0.0, 0.0] for binary in (options.without, options.binary)}
    chosen = [commit for commit, _ in commits(repository, options)]
    for commit in chosen:
        runs = [(binary, cost(binary, repository, commit, home)) for _ in range(ROUNDS) for binary in totals]
        for binary, total in totals.items():
            for clock in (0, 1):
                total[clock] += min(seconds[clock] for which, seconds in runs if which == binary) * 1000 / len(chosen)
    pairs = zip(*totals.values(), strict=True)
    cells = [f"{before:.1f} | {after:.1f} | {after / before - 1:+.1%}" for before, after in pairs]
    return f"| {repository.name} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=os.path.abspath)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--limit", type=int, default=30, help="commits from each repository")
    parser.add_argument("--without", type=os.path.abspath, help="a binary that lacks the stage, if one is at hand")
    parser.set_defaults(touching="tests", skip=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        options.without = options.without or build_without(Path(folder))
        print("| Mean ms | Wall, without | with | added | Processor, without | with | added |")
        print("|---|---|---|---|---|---|---|")
        for repository in options.repositories:
            print(row(repository.resolve(), options, f"{folder}/home"), flush=True)


if __name__ == "__main__":
    main()
