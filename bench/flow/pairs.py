"""Scores auditgate and bandit on handlers that are put together from parts.txt, as true less false positive rate.

usage: pairs.py BINARY BANDIT [FOLDER]    (with FOLDER, the handlers are kept there and the wrong ones are listed)
"""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path
from statistics import mean
from typing import NamedTuple

HANDLERS = 2400
MODULES = """ast base64 codecs collections configparser copy elementpath flask functools hashlib html io jinja2 json
ldap3 ldap3.utils.conv lxml.etree os pathlib pickle platform re requests shlex socket string subprocess tools
urllib.parse urllib.request xml.dom.minidom xml.sax xml.sax.handler yaml"""
# Bandit gives these tests a CWE other than that of the fault which they stand for.
BANDIT_CWE = {"B102": 94, "B307": 94, "B310": 918, "B506": 502} | {f"B{n}": 611 for n in range(313, 321)}


class Part(NamedTuple):
    line: int
    words: list[str]
    code: str


class Case(NamedTuple):
    cwe: int
    is_unsafe: bool
    parts: list[Part]


def read_parts() -> dict[str, list[Part]]:
    text = Path(__file__).with_name("parts.txt").read_text()
    parts: dict[str, list[Part]] = {}
    for found in re.finditer(r"^== (\w+)(.*)\n((?:(?!== ).*\n)*)", text, re.MULTILINE):
        parts.setdefault(found[1], []).append(Part(text.count("\n", 0, found.start()) + 1, found[2].split(), found[3]))
    return parts


def write_cases(folder: Path) -> dict[str, Case]:
    parts, chance, cases = read_parts(), random.Random(1), {}
    (folder / "tools.py").write_text(parts["tools"][0].code)
    for number in range(HANDLERS):
        chosen = [chance.choice(parts[kind]) for kind in ("source", "way", "end")]
        body = "".join(part.code.rstrip() + "\n" for part in chosen)
        if not body.splitlines()[-1].startswith("return"):
            body += 'return "done"\n'
        imports = "".join(f"import {name}\n" for name in MODULES.split() if re.search(rf"\b{name}\.", body))
        if "ElementTree" in body:
            imports += "from xml.etree import ElementTree\n"
        (folder / f"view{number}.py").write_text(
            f"{imports}from flask import request\n\n\ndef add_to(app):\n"
            f'    @app.route("/views/{number}", methods=["GET", "POST"])\n    def view():\n'
            + textwrap.indent(body, " " * 8)
        )
        is_unsafe = not any({"drops", "safe"} & set(part.words) for part in chosen)
        cases[f"view{number}.py"] = Case(int(chosen[-1].words[0]), is_unsafe, chosen)
    return cases


def output_of(command: list[str], folder: Path) -> str:
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"AUDITGATE_HOME": home, "AUDITGATE_MODEL": "none"}
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False).stdout


def score(cases: dict[str, Case], flagged: set[tuple[str, int]]) -> tuple[float, float]:
    """Returns the true and the false positive rate, each as the mean over the CWEs."""
    groups: dict[tuple[bool, int], list[bool]] = {}
    for name, case in cases.items():
        groups.setdefault((case.is_unsafe, case.cwe), []).append((name, case.cwe) in flagged)
    true, false = (mean(mean(hits) for key, hits in groups.items() if key[0] == side) for side in (True, False))
    return 100 * true, 100 * false


def list_wrong(cases: dict[str, Case], flagged: set[tuple[str, int]]) -> None:
    """Names the parts that are judged wrongly in over a third of the handlers that they decide."""
    wrong: dict[tuple[int, bool], list[str]] = {}
    for name, case in cases.items():
        saving = [part for part in case.parts if {"drops", "safe"} & set(part.words)]
        for part in (saving or case.parts) if len(saving) < 2 else []:
            is_wrong = ((name, case.cwe) in flagged) != case.is_unsafe
            wrong.setdefault((part.line, case.is_unsafe), []).append(name * is_wrong)
    for (line, is_unsafe), names in sorted(wrong.items()):
        if 3 * len(bad := list(filter(None, names))) > len(names):
            verdict = "missed" if is_unsafe else "flagged"
            print(f"parts.txt:{line}: {verdict} in {len(bad)} of {len(names)}, as {bad[0]}")


def main(binary: str, bandit: str, kept: str = "") -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(kept or scratch)
        cases = write_cases(folder)
        results = output_of([str(Path(binary).resolve()), "audit", "--no-model", "--format", "json", "."], folder)
        ours = [finding for line in results.splitlines() for finding in json.loads(line)["findings"]]
        theirs = json.loads(output_of([bandit, "-q", "-r", "-f", "json", "."], folder))["results"]
    flagged = {
        "auditgate, any finding": {(f["path"], f.get("cwe")) for f in ours},
        "auditgate, blocking": {(f["path"], f.get("cwe")) for f in ours if f["blocking"]},
        "auditgate, with a path": {(f["path"], f.get("cwe")) for f in ours if f.get("steps")},
        "bandit, but for imports": {
            (Path(f["filename"]).name, BANDIT_CWE.get(f["test_id"], f["issue_cwe"]["id"]))
            for f in theirs
            if not f["test_id"].startswith("B4")
        },
    }
    if kept:
        list_wrong(cases, flagged["auditgate, any finding"])
    print(f"{len(cases)} handlers, {sum(case.is_unsafe for case in cases.values())} unsafe")
    print(f"{'':<26}{'true %':>8}{'false %':>9}{'score':>7}")
    for name, found in flagged.items():
        true, false = score(cases, found)
        print(f"{name:<26}{true:>8.0f}{false:>9.0f}{true - false:>7.0f}")


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(*sys.argv[1:])
