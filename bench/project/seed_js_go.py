"""Breaks a JavaScript, TypeScript or Go repository in ways that are certain, and counts how many `diff` stops.

    python3 bench/project/seed_js_go.py BINARY REPOSITORY... [--each N] [--seed N]

Each repository must be a clean checkout that may be written to. Every file is put back.
"""

import argparse
import json
import os
import random
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

SCRIPTS = (".ts", ".tsx", ".js", ".mjs")
IMPORT = re.compile(r"^(?:import|const) \{([\w\s,]+)\} (?:from |= require\()['\"]([^'\"]+)['\"].*", re.MULTILINE)
NOT_WORKING_CODE = re.compile(r"fixture|testdata|template|playground|examples?/|docs/|bench|\.d\.ts$")


class Breakage(NamedTuple):
    """One file's new text, or None to delete it."""

    style: str
    file: Path
    text: str | None
    name: str


def imported_file(user: Path, specifier: str) -> Path | None:
    stem = os.path.normpath(user.parent / specifier).removesuffix(".js")
    candidates = (Path(stem + ending) for ending in (*SCRIPTS, "/index.ts", "/index.js"))
    return next((file for file in candidates if file.is_file()), None)


def script_breakages(root: Path, user: Path) -> Iterator[Breakage]:
    text = user.read_text(errors="replace")
    if "mock(" in text:
        return
    for statement in IMPORT.finditer(text):
        before, after, specifier = text[: statement.start()], text[statement.end() :], statement[2]
        names = [name.strip() for name in statement[1].split(",")]
        source = imported_file(user, specifier) if specifier.startswith(".") else None
        installed = any((folder / "node_modules" / specifier).is_dir() for folder in (root, *user.parents[:3]))
        for name in names:
            if not name.isidentifier() or not re.search(rf"^[^/*'\"`\n]*[ (]{name}\(", after, re.MULTILINE):
                continue
            if source or installed or specifier.startswith("node:"):
                style = "invented project name" if source else "invented library name"
                yield Breakage(style, user, re.sub(rf"(?<![\w./-]){name}\b(?![/'\"-])", name + "ForAll", text), name)
            without = statement[0].replace(statement[1], ",".join(other for other in names if other != name))
            yield Breakage("import dropped", user, before + without + after, name)
            if source:
                yield from definition_breakages(source, name, typed=user.suffix.startswith(".ts"))


def definition_breakages(source: Path, name: str, *, typed: bool) -> Iterator[Breakage]:
    text = source.read_text(errors="replace")
    yield Breakage("file deleted", source, None, "")
    definitions = re.findall(rf"\bfunction {name}(?:<[^(]*>)?\(|\bconst {name} = (?:async )?\(", text)
    if definitions:
        yield Breakage("renamed", source, re.sub(rf"\b{name}\b", name + "Renamed", text), name)
    plain = re.search(rf"^export (?:async )?function {name}\(((?:\s*\w+: [\w\[\]| ]+,?)*)\s*\)", text, re.MULTILINE)
    if plain and len(definitions) == 1 and typed:
        at = plain.start(1)
        yield Breakage("new parameter", source, f"{text[:at]}added: string, {text[at:]}", name)


def go_breakages(file: Path, everything: dict[Path, str]) -> Iterator[Breakage]:
    text = everything[file]
    if "//go:build" in text or re.search(r"_(test|windows|darwin|js|wasm)\.go$", file.name):
        return
    for function in re.finditer(r"^func (\(\w+ \*?\w+\) )?([A-Z]\w+)\((?=\w+ |\))", text, re.MULTILINE):
        name = function[2]
        call = f".{name}(" if function[1] else f"{file.parent.name}.{name}("
        users = sum(call in other for path, other in everything.items() if path != file)
        if not users or sum(other.count(f") {name}(") for other in everything.values()) > bool(function[1]):
            continue
        if function[1] and len(name) < len("a long one"):  # a short name may be another type's
            continue
        yield Breakage("renamed", file, re.sub(rf"\b{name}\(", name + "Renamed(", text), name)
        yield Breakage("new parameter", file, f"{text[: function.end()]}added chan int, {text[function.end() :]}", name)
    if use := re.search(r"^\t[^/\"`\n]*\b(?:strings|http|os|time)\.[A-Z]\w+(?=\()", text, re.MULTILINE):
        yield Breakage("invented library name", file, f"{text[: use.end()]}ForAll{text[use.end() :]}", use[0])
    if '\t"fmt"\n' in text:
        yield Breakage("import dropped", file, text.replace('\t"fmt"\n', "", 1), "fmt")


def breakages(root: Path) -> list[Breakage]:
    listed = subprocess.run(["git", "ls-files"], cwd=root, check=True, capture_output=True, text=True).stdout
    files = [root / name for name in listed.splitlines() if not NOT_WORKING_CODE.search(name)]
    files = [file for file in files if file.is_file()]
    go = {file: file.read_text() for file in files if file.suffix == ".go"}
    found = {each for file in go for each in go_breakages(file, go)}
    found |= {each for file in files if file.suffix in SCRIPTS for each in script_breakages(root, file)}
    return sorted(found, key=lambda each: (each.style, each.file, each.name, each.text or ""))


def is_stopped(binary: str, root: Path, breakage: Breakage, home: str) -> bool:
    original = breakage.file.read_bytes()
    try:
        if breakage.text is None:
            breakage.file.unlink()
        else:
            breakage.file.write_text(breakage.text)
        command = [binary, "diff", "--no-run", "--no-model", "--format", "json"]
        environment = os.environ | {"AUDITGATE_HOME": home}
        done = subprocess.run(command, cwd=root, env=environment, capture_output=True, check=False)
    finally:
        breakage.file.write_bytes(original)
    return any(each["blocking"] and each["source"] == "project" for each in json.loads(done.stdout)["findings"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--each", type=int, default=10, help="breakages of each style")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    for root in map(Path.resolve, options.repositories):
        known = breakages(root)
        random.Random(options.seed).shuffle(known)
        for style in sorted({each.style for each in known}):
            chosen = [each for each in known if each.style == style][: options.each]
            with tempfile.TemporaryDirectory() as home:
                missed = [each for each in chosen if not is_stopped(options.binary, root, each, home)]
            places = " ".join(f"{each.file.relative_to(root)}:{each.name}" for each in missed)
            print(f"{root.name:14} {style:22} {len(chosen) - len(missed):3} of {len(chosen):3}  {places}", flush=True)


if __name__ == "__main__":
    main()
