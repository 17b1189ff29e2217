"""Read typeshed's stubs with every version and platform condition taken both ways."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

from shapes import ANY_NUMBER, Signature


@dataclass(frozen=True)
class Definition:
    module: str
    node: ast.stmt


@dataclass(frozen=True)
class Reference:
    module: str
    name: str
    exported: bool


Names = dict[str, list[Definition | Reference]]


def statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for node in body:
        if isinstance(node, ast.If):
            yield from statements(node.body + node.orelse)
        else:
            yield node


def defined_names(node: ast.stmt) -> list[str]:
    match node:
        case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
            return [name]
        case ast.AnnAssign(target=ast.Name(id=name)):
            return [name]
        case ast.Assign(targets=targets):
            return [target.id for target in targets if isinstance(target, ast.Name)]
    return []


class Stubs:
    def __init__(self, folder: Path) -> None:
        self.files = {
            ".".join(path.relative_to(folder).with_suffix("").parts).removesuffix(".__init__"): path
            for path in folder.rglob("*.pyi")
        }
        self.loaded: dict[str, Names] = {}

    def names(self, module: str) -> Names:
        if module not in self.loaded:
            names = self.loaded[module] = defaultdict(list)
            for node in statements(ast.parse(self.files[module].read_text()).body if module in self.files else []):
                for name in defined_names(node):
                    names[name].append(Definition(module, node))
                if isinstance(node, ast.ImportFrom):
                    self.add_import(module, node)
        return self.loaded[module]

    def add_import(self, module: str, node: ast.ImportFrom) -> None:
        package = module.split(".") + ["__init__"] * (self.files[module].stem == "__init__")
        source = ".".join(filter(None, [*package[: -node.level], node.module])) if node.level else node.module or ""
        for alias in node.names:
            for name in self.exported(source) if alias.name == "*" else [alias.name]:
                exported = alias.name in ("*", alias.asname)
                self.loaded[module][alias.asname or name].append(Reference(source, name, exported))

    def exported(self, module: str) -> list[str]:
        return [
            name
            for name, found in self.names(module).items()
            if not name.startswith("_") and any(isinstance(each, Definition) or each.exported for each in found)
        ]

    def resolve(self, module: str, name: str, depth: int = 0) -> list[Definition]:
        """Every definition that a name may stand for, through imports and aliases."""
        definitions: list[Definition] = []
        for found in self.names(module).get(name, []) if depth < 8 else []:
            match found:
                case Reference():
                    definitions += self.resolve(found.module, found.name, depth + 1)
                case Definition(node=ast.Assign(value=ast.Name(id=other))):
                    definitions += self.resolve(module, other, depth + 1) or [found]
                case _:
                    definitions.append(found)
        return definitions

    def class_members(self, definitions: list[Definition]) -> dict[str, list[Definition]]:
        """A class's own members, and those of its bases that it does not replace."""
        own: dict[str, list[Definition]] = defaultdict(list)
        inherited: dict[str, list[Definition]] = {}
        for definition in definitions:
            if not isinstance(definition.node, ast.ClassDef):
                continue
            for node in statements(definition.node.body):
                for name in defined_names(node):
                    own[name].append(Definition(definition.module, node))
            for base in reversed(definition.node.bases):
                inherited |= self.class_members([b for b in self.base(definition.module, base) if b not in definitions])
        return inherited | own

    def base(self, module: str, base: ast.expr) -> list[Definition]:
        owner, _, name = ast.unparse(base).partition("[")[0].rpartition(".")
        return self.resolve(owner or module, name) or self.resolve("builtins", name)


def decorators(node: ast.FunctionDef | ast.AsyncFunctionDef) -> set[str]:
    return {ast.unparse(decorator).rpartition(".")[2] for decorator in node.decorator_list}


def is_property(node: ast.stmt) -> bool:
    return isinstance(node, ast.FunctionDef) and any("property" in name or name in ("setter", "deleter") for name in decorators(node))


def signature_of(definitions: list[Definition], in_class: bool) -> Signature | None:
    """The union of a function's overloads, or None if it is not a function everywhere."""
    signatures: list[Signature] = []
    for node in (definition.node for definition in definitions):
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) or is_property(node):
            return None
        args, receivers = node.args, in_class and "staticmethod" not in decorators(node)
        positional = (args.posonlyargs + args.args)[receivers:]
        signatures.append(
            Signature(
                required=max(0, len(positional) - len(args.defaults)) + args.kw_defaults.count(None),
                positional=ANY_NUMBER if args.vararg else len(positional),
                keywords={arg.arg for arg in positional + args.kwonlyargs if arg not in args.posonlyargs},
                any_keyword=args.kwarg is not None,
            )
        )
    return reduce(Signature.widen, signatures) if signatures else None


def result_of(definitions: list[Definition]) -> str:
    """The outer name of the type that a function returns or a value has, if all its definitions agree."""
    types: set[str] = set()
    for node in (definition.node for definition in definitions):
        annotation = node.returns if isinstance(node, ast.FunctionDef) else getattr(node, "annotation", None)
        plain = annotation.value if isinstance(annotation, ast.Subscript) else annotation
        types.add(plain.id.replace("LiteralString", "str") if isinstance(plain, ast.Name) else "")
    return types.pop() if len(types) == 1 else ""
