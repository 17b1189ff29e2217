"""Times a Python verdict with examples in a running server, beside the bare interpreter running the same examples.

    python bench/examples/speed.py BINARY [--rounds N] [--pause SECONDS]

Each round has new code, so nothing is answered from a cache. The server starts the next interpreter between calls,
so the table also shows calls with no pause between them.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

CODE = '''def runs(text: str) -> list[tuple[str, int]]:
    """Round {}."""
    found: list[tuple[str, int]] = []
    for character in text:
        if found and found[-1][0] == character:
            found[-1] = (character, found[-1][1] + 1)
        else:
            found.append((character, 1))
    return found
'''
EXAMPLES = ['runs("") == []', 'runs("a") == [("a", 1)]', 'runs("aab") == [("a", 2), ("b", 1)]']


class Server:
    def __init__(self, binary: str, folder: Path) -> None:
        path = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
        settings = {"PATH": path, "AUDITGATE_HOME": str(folder / "home"),
                    "AUDITGATE_MODEL": "none", "AUDITGATE_RUN": "on"}
        self.process = subprocess.Popen([binary, "serve"], cwd=folder / "project", env=os.environ | settings,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}
        self.request("initialize", hello)

    def request(self, method: str, params: dict) -> dict:
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        print(json.dumps(message), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())["result"]

    def audit(self, code: str, examples: list[str]) -> None:
        arguments = {"code": code, "path": "runs.py", "examples": "\n".join(examples)}
        result = self.request("tools/call", {"name": "audit_code", "arguments": arguments})["structuredContent"]
        if result["status"] != "APPROVED" or ("run" in result["checked_by"]) != bool(examples):
            raise SystemExit(f"the examples did not run and pass: {result}")


def median_ms(work: Callable[[str], object], rounds: int, pause: float) -> float:
    times = []
    for _ in range(rounds):
        time.sleep(pause)
        began = time.perf_counter()
        work(CODE.format(began))
        times.append(1000 * (time.perf_counter() - began))
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=os.path.abspath)
    parser.add_argument("--rounds", type=int, default=50)
    parser.add_argument("--pause", type=float, default=0.2)
    options = parser.parse_args()
    asserts = "".join(f"assert {example}\n" for example in EXAMPLES)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "project").mkdir()
        server = Server(options.binary, folder)
        rows = [
            ("the bare interpreter", options.pause,
             lambda code: subprocess.run([sys.executable, "-c", code + asserts], check=True)),
            ("a verdict with examples", options.pause, lambda code: server.audit(code, EXAMPLES)),
            ("the same, with no pause", 0, lambda code: server.audit(code, EXAMPLES)),
            ("the same, in a project that it imports", options.pause,
             lambda code: server.audit("import helper\n\n\n" + code, EXAMPLES)),
            ("a verdict with nothing to run", options.pause, lambda code: server.audit(code, [])),
        ]
        (folder / "project" / "helper.py").write_text("SIZE = 1\n")
        print("| What | Median | Against the interpreter |\n| --- | ---: | ---: |")
        bare = None
        for name, pause, work in rows:
            took = median_ms(work, options.rounds, pause)
            bare = bare or took
            print(f"| {name} | {took:.1f} ms | {took / bare:.2f}x |", flush=True)
        server.process.communicate()


if __name__ == "__main__":
    main()
