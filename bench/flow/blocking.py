"""Lists what blocks in each project for a reason of outside input, for someone to read and label.

usage: blocking.py BINARY FOLDER    (each folder in FOLDER is one project)
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path


def audit(binary: str, project: Path, home: str) -> list[dict]:
    """Returns the result of each file."""
    command = [binary, "audit", "--no-model", "--format", "json", "."]
    environment = os.environ | {"AUDITGATE_HOME": home, "AUDITGATE_MODEL": "none"}
    output = subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True, check=False).stdout
    return [json.loads(line) for line in output.splitlines()]


def main(binary: str, folder: str) -> None:
    rows = []
    with tempfile.TemporaryDirectory() as home:
        for project in sorted(path for path in Path(folder).iterdir() if path.is_dir()):
            results = audit(str(Path(binary).resolve()), project, home)
            paths = [finding for result in results for finding in result["findings"] if finding.get("steps")]
            blocking = [finding for finding in paths if finding["blocking"]]
            for finding in blocking:
                print(f"{project.name}/{finding['path']}:{finding['line']} [{finding['rule']}] {finding['message']}")
            rows.append((project.name, len(results), len(blocking), len(paths) - len(blocking)))
    print(f"\n{'project':<40}{'files':>8}{'blocking':>10}{'advice':>8}")
    for name, files, blocks, advice in rows:
        print(f"{name:<40}{files:>8}{blocks:>10}{advice:>8}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
