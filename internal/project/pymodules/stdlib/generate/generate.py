"""Write table.txt: what exists in the standard library of any supported Python, on any platform.

    python3.14 generate.py TYPESHED_STDLIB_FOLDER PYTHON...

The interpreters, one for each of 3.9 to 3.14, tell what really exists on this
platform. Typeshed's stubs (github.com/python/typeshed, Apache-2.0; PyPI's
typeshed_client and mypy both ship them) add the other platforms, the
signatures of functions written in C, and result types. ../table.go describes
the format.
"""

import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

from shapes import OPAQUE, Member, Owner, Signature, is_opaque
from stubs import Definition, Stubs, is_property, result_of, signature_of

HERE = Path(__file__).parent

# Result types that are worth following: what is declared as one of these has no further attributes in practice.
RESULTS = {
    "str": "builtins:str", "bytes": "builtins:bytes", "list": "builtins:list", "dict": "builtins:dict", "set": "builtins:set",
    "Path": "pathlib:Path", "datetime": "datetime:datetime", "timedelta": "datetime:timedelta", "Pattern": "re:Pattern",
    "Decimal": "decimal:Decimal", "Logger": "logging:Logger", "UUID": "uuid:UUID",
}  # fmt: skip

# Set by freezers, virtual environments, other implementations and special builds.
SYS_EXTRAS = """frozen frozendllhandle importers real_prefix pypy_version_info pypy_translation_info getobjects
    getcounts gettotalrefcount getandroidapilevel pyston_version_info""".split()

# Their classes are large and their options are strings, so a list of methods would catch little.
WITHOUT_CLASSES = ("tkinter", "turtle", "ctypes", "ast", "typing", "multiprocessing", "unittest.mock", "pydoc", "xml.dom")

# Their stubs leave out keywords that work.
LOOSE = ("tkinter", "traceback", "collections")


def inspect_with(pythons: list[str]) -> dict[str, Owner]:
    owners: dict[str, Owner] = {}
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "owners")
        for python in pythons:
            subprocess.run([python, "-ESB", HERE / "introspect.py", output], check=True)
            for key, owner in pickle.loads(output.read_bytes()).items():
                owners.setdefault(key, Owner()).merge(owner)
    return owners


def signature_text(owner: str, real: Signature | None, declared: Signature | None) -> str:
    widest = real.widen(declared) if real else declared
    if widest is None or real is None and owner == "ast":  # its stubs demand fields that the classes do not
        return ""
    keywords = sorted(widest.keywords)
    if widest.any_keyword:
        # A function that takes **kwargs mostly hands them on, and then its stub lists the ones that work.
        keywords.append("?" if declared and not declared.any_keyword and not owner.startswith(LOOSE) else "*")
    if real is None and not owner.startswith("builtins"):
        keywords.append("~")
    return f"({','.join([str(widest.required), str(widest.positional), *keywords])})"


def member_text(owner: str, name: str, member: Member, definitions: list[Definition], stubs: Stubs) -> str:
    if member.is_class:
        inside = stubs.class_members(definitions)
        own = [each for method in ("__init__", "__new__") for each in inside.get(method, [])]
        return f"{name}{signature_text(owner, member.signature, signature_of(own, True))}{':' * bool(definitions)}"
    declared = signature_of(definitions, ":" in owner)
    text = name + "." * member.takes_self + signature_text(owner, member.signature, declared)
    result = result_of(definitions)
    result = owner if result == "Self" and owner in RESULTS.values() else RESULTS.get(result, "")
    is_value = all(is_property(each.node) for each in definitions) and ":" in owner
    return f"{text}>{result}" if result and (declared or is_value) else text


def module_line(name: str, owner: Owner, stubs: Stubs) -> str:
    if is_opaque(name) or not owner.inspected and name not in stubs.files:
        return "?"
    members = {each: Member() for each in stubs.exported(name) + SYS_EXTRAS * (name == "sys")} | owner.members
    texts = [member_text(name, each, members[each], stubs.resolve(name, each), stubs) for each in sorted(members)]
    return " ".join(["!" if owner.inspected else "~", *texts])


def class_line(key: str, owner: Owner, stubs: Stubs) -> str | None:
    module, _, name = key.partition(":")
    declared = stubs.class_members(stubs.resolve(module, name))
    wanted = name in stubs.exported(module) and not any(f"{module}.".startswith(f"{skipped}.") for skipped in WITHOUT_CLASSES)
    if not wanted or owner.dynamic or "__getattr__" in declared or "__getattribute__" in declared:
        return None
    members = {each: Member() for each in declared if not each.startswith("_")} | owner.members
    texts = [member_text(key, each, members[each], declared.get(each, []), stubs) for each in sorted(members)]
    return " ".join(["~" if owner.has_dict else "!", *texts])


def main() -> None:
    stubs, owners = Stubs(Path(sys.argv[1])), inspect_with(sys.argv[2:])
    for name in [*stubs.files, *OPAQUE]:
        if not name.startswith("_typeshed") and name != "typing_extensions":
            owners.setdefault(name, Owner())
    lines: dict[str, str] = {}
    first_with: dict[str, str] = {}
    for key, owner in sorted(owners.items()):
        parts = key.partition(":")[0].split(".")
        if any(is_opaque(".".join(parts[:length])) for length in range(1, len(parts))):
            continue
        if text := class_line(key, owner, stubs) if ":" in key else module_line(key, owner, stubs):
            first = first_with.setdefault(text, key)
            lines[key] = text if first == key or len(text) < 40 else f"= {first}"
    (HERE.parent / "table.txt").write_text("".join(f"{key} {text}\n" for key, text in lines.items()), newline="\n")


if __name__ == "__main__":
    main()
