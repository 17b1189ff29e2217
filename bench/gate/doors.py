"""Times one edit of a real project through each way of calling the gate, with no model and nothing run.

    python3 bench/gate/doors.py AUDITGATE FILE...

Each FILE is a source file of a git repository, which is cloned first. The edit adds a comment to a return statement
in the second half of the file.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from compare import ask, row, table

RUNS = 7


def git(folder: Path, *args: str) -> str:
    return subprocess.run(["git", *args], cwd=folder, check=True, capture_output=True, text=True).stdout.strip()


def edited(file: Path, text: str, version: int) -> str:
    lines = text.split("\n")
    at = next(n for n in range(len(lines) // 2, len(lines))
              if lines[n].strip().startswith("return ") and lines[n][-1] not in "({[")
    lines[at] += f"  {'#' if file.suffix == '.py' else '//'} version {version}"
    return "\n".join(lines)


def milliseconds(call: Callable[[int], object]) -> str:
    """The median, after one call that fills the caches."""
    seconds = []
    for version in range(RUNS + 1):
        began = time.perf_counter()
        call(version)
        seconds.append(time.perf_counter() - began)
    return f"{statistics.median(seconds[1:]) * 1000:.0f} ms"


def measure(binary: str, root: Path, name: str) -> list[str]:
    file = root / name
    text = file.read_text()

    def command(*args: str, stdin: str = "") -> None:
        done = subprocess.run([binary, *args], cwd=root, input=stdin, capture_output=True, text=True, check=False)
        if done.returncode != 0 or '"deny"' in done.stdout or '"block"' in done.stdout:
            raise SystemExit(f"{name}: {args[0]} did not approve: {done.stdout[:300]}{done.stderr[:300]}")

    def hook(event: str, tool: str = "", **tool_input: str) -> None:
        payload = {"hook_event_name": event, "cwd": str(root), "tool_name": tool, "tool_input": tool_input}
        command("hook", "claude-code", stdin=json.dumps(payload))

    def after_edit(call: Callable[[], None]) -> str:
        return milliseconds(lambda version: (file.write_text(edited(file, text, version)), call()))

    def audit_code(version: int) -> None:
        arguments = {"code": edited(file, text, version), "path": name}
        if "APPROVED" not in ask(server, version + 1, "tools/call", {"name": "audit_code", "arguments": arguments}):
            raise SystemExit(f"{name}: audit_code did not approve")

    with subprocess.Popen([binary, "serve"], cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        client = {"name": "bench", "version": "1"}
        ask(server, 0, "initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        cells = [milliseconds(audit_code)]
    hook("UserPromptSubmit")
    cells.append(milliseconds(
        lambda version: hook("PreToolUse", "Write", file_path=str(file), content=edited(file, text, version))))
    return [*cells, after_edit(lambda: command("diff")), after_edit(lambda: hook("Stop"))]


def main() -> None:
    binary = os.path.abspath(sys.argv[1])
    table("File", "Files in the project", "`audit_code`", "Before an edit", "`diff`", "End of a turn")
    for file in (Path(name).resolve() for name in sys.argv[2:]):
        top = Path(git(file.parent, "rev-parse", "--show-toplevel"))
        with tempfile.TemporaryDirectory() as folder:
            root = Path(folder).resolve() / top.name
            git(top, "clone", "--quiet", ".", str(root))
            time.sleep(2.1)  # git and the gate both reread a file that is newer than this
            git(root, "status")
            os.environ.update(AUDITGATE_HOME=f"{folder}/home", AUDITGATE_MODEL="none", AUDITGATE_RUN="off")
            name = file.relative_to(top).as_posix()
            row(f"{top.name}: {name}", str(len(git(root, "ls-files").splitlines())), *measure(binary, root, name))


if __name__ == "__main__":
    main()
