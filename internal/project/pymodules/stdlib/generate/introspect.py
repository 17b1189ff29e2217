"""Pickle the running interpreter's standard library into the file that the argument names."""

from __future__ import annotations

import importlib
import inspect
import pickle
import pkgutil
import symtable
import sys
import sysconfig
import threading
import types
import warnings
from collections.abc import Callable
from pathlib import Path

from shapes import ANY_NUMBER, Member, Owner, Signature, is_opaque

SELF_TAKERS = (types.FunctionType, types.MethodDescriptorType)


def signature_of(function: Callable[..., object], takes_self: bool) -> Signature | None:
    try:
        parameters = list(inspect.signature(function, follow_wrapped=False).parameters.values())
    except (ValueError, TypeError, AttributeError, NameError):  # none is recorded, or its annotations fail
        return None
    kind = inspect.Parameter
    if takes_self and parameters and parameters[0].kind != kind.VAR_POSITIONAL:
        del parameters[0]
    kinds = [parameter.kind for parameter in parameters]
    named = [p for p in parameters if p.kind not in (kind.VAR_POSITIONAL, kind.VAR_KEYWORD)]
    return Signature(
        required=sum(p.default is kind.empty for p in named),
        positional=ANY_NUMBER if kind.VAR_POSITIONAL in kinds else sum(p.kind != kind.KEYWORD_ONLY for p in named),
        keywords={p.name for p in named if p.kind != kind.POSITIONAL_ONLY},
        any_keyword=kind.VAR_KEYWORD in kinds,
    )


def describe(value: object, takes_self: bool = False) -> Member:
    if inspect.isclass(value) or inspect.isroutine(value):
        return Member(inspect.isclass(value), takes_self, signature_of(value, takes_self))
    return Member()


def public(names: list[str]) -> list[str]:
    return [name for name in names if not name.startswith("_") and name.isidentifier()]


def describe_class(cls: type) -> Owner:
    owner = Owner(inspected=True, has_dict=cls.__dictoffset__ != 0)
    owner.dynamic = hasattr(cls, "__getattr__") or issubclass(cls, (type, threading.local))
    for name in public([*dir(cls), *dir(type(cls)), *(name for base in cls.__mro__ for name in vars(base))]):
        takes_self = isinstance(inspect.getattr_static(cls, name, None), SELF_TAKERS)
        owner.members[name] = describe(getattr(cls, name, None), takes_self)
    return owner


def names_in_source(module: types.ModuleType) -> list[str]:
    """What the module binds on any platform."""
    path = getattr(module, "__file__", "")
    if not path.endswith(".py"):
        return []
    symbols = symtable.symtable(Path(path).read_text("utf-8"), path, "exec").get_symbols()
    return [symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()]


def add_module(name: str, owners: dict[str, Owner]) -> None:
    owner = owners[name] = Owner()
    if is_opaque(name):
        return
    try:
        module = importlib.import_module(name)
    except (ImportError, AttributeError, ValueError):  # for another platform
        return
    owner.inspected = True
    for attribute in public([*dir(module), *vars(module), *getattr(module, "__all__", []), *names_in_source(module)]):
        value = getattr(module, attribute, None)
        owner.members[attribute] = describe(value)
        if type(value) is not types.GenericAlias and inspect.isclass(value):
            owners[f"{name}:{attribute}"] = describe_class(value)
    for found in pkgutil.iter_modules(getattr(module, "__path__", [])):
        add_module(f"{name}.{found.name}", owners)


def main() -> None:
    warnings.simplefilter("ignore")
    library = sysconfig.get_path("stdlib")
    names = {found.name for found in pkgutil.iter_modules([library, f"{library}/lib-dynload"])}
    names |= {*sys.builtin_module_names, *getattr(sys, "stdlib_module_names", ())}
    names |= {"os.path", "collections.abc", "xml.parsers.expat.errors", "xml.parsers.expat.model"}
    owners: dict[str, Owner] = {}
    for name in sorted(names):
        if not name.startswith(("_sysconfigdata", "sitecustomize", "xx")):
            add_module(name, owners)
    Path(sys.argv[1]).write_bytes(pickle.dumps(owners))


if __name__ == "__main__":
    main()
