"""Replay a repository's history through `auditgate diff`, and list the commits that it rejects.

Usage: python3 bench/replay/replay.py AUDITGATE REPOSITORY... [--limit N] [--touching tests] [--rules A,B]

Nothing is run, no model is asked and the repository is left as it is. Read each rejection: a merged commit can be
at fault too.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

TEST_FILE = re.compile(
    r"(^|/)(tests?|__tests__|spec)/.*\.(py|go|[cm]?[jt]sx?)$"
    r"|(^|/)test_[^/]*\.py$|_test\.(go|py)$|\.(test|spec)\.[cm]?[jt]sx?$"
)


def commits(repository: Path, options: argparse.Namespace) -> Iterator[tuple[str, str]]:
    """Yield the id and subject of the latest commits that have one parent."""
    log = ["git", "log", "--min-parents=1", "--max-parents=1", "--no-renames", "--name-only", "--format=%x00%h %s"]
    text = subprocess.run(log, cwd=repository, check=True, capture_output=True, text=True, errors="replace").stdout
    entries = [entry.splitlines() for entry in text.split("\0")[1:]]
    if options.touching == "tests":
        entries = [entry for entry in entries if any(TEST_FILE.search(name) for name in entry[1:])]
    for entry in entries[options.skip : options.skip + options.limit]:
        commit, _, subject = entry[0].partition(" ")
        yield commit, subject


def replay(repository: Path, options: argparse.Namespace, home: str) -> str:
    """Print each rejection in one repository, and return its row of the table."""
    environment = {**os.environ, "AUDITGATE_HOME": home, "AUDITGATE_MODEL": "none"}
    total = rejected = incomplete = failed = 0
    for commit, subject in commits(repository, options):
        command = [options.binary, "diff", f"{commit}~1..{commit}", "--no-run", "--format", "json"]
        done = subprocess.run(command, cwd=repository, env=environment, capture_output=True, text=True, check=False)
        total += 1
        if not done.stdout.startswith("{"):
            failed += 1
            print(f"{repository.name} {commit} no result: {done.stderr.strip()[:300]}", flush=True)
            continue
        result = json.loads(done.stdout)
        incomplete += result["status"] == "INCOMPLETE"
        findings = [f for f in result["findings"] if not options.rules or f["rule"] in options.rules.split(",")]
        rejected += any(f["blocking"] for f in findings)
        shown = [f for f in findings if f["blocking"] or options.advice]
        if shown:
            print(f"{repository.name} {commit} {subject[:100]}", flush=True)
        for f in shown[: options.show]:
            advice = "" if f["blocking"] else " advice"
            print(f"    {f.get('path')}:{f['line']} [{f['rule']}{advice}] {f['message']}", flush=True)
    return f"| {repository.name} | {total} | {rejected} | {incomplete} | {failed} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=os.path.abspath)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--limit", type=int, default=200, help="commits from each repository")
    parser.add_argument("--skip", type=int, default=0, help="pass over this many of the latest commits")
    parser.add_argument("--touching", choices=["anything", "tests"], default="anything")
    parser.add_argument("--rules", help="count only these rules, separated by commas")
    parser.add_argument("--advice", action="store_true", help="list advice too")
    parser.add_argument("--show", type=int, default=5, help="findings listed for each commit")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        rows = [replay(repository.resolve(), options, home) for repository in options.repositories]
    print("\n| Repository | Commits | Rejected | Incomplete | No result |\n|---|---|---|---|---|", *rows, sep="\n")


if __name__ == "__main__":
    main()
