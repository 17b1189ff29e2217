"""What the generator records about a module, a class and a callable. Runs on Python 3.9 and later."""

from __future__ import annotations

from dataclasses import dataclass, field

ANY_NUMBER = 99


@dataclass
class Signature:
    """The calls that at least one version or overload accepts."""

    required: int
    positional: int
    keywords: set[str]
    any_keyword: bool

    def widen(self, other: Signature | None) -> Signature:
        if other is None:
            return self
        return Signature(
            min(self.required, other.required),
            max(self.positional, other.positional),
            self.keywords | other.keywords,
            self.any_keyword or other.any_keyword,
        )


@dataclass
class Member:
    is_class: bool = False
    takes_self: bool = False
    signature: Signature | None = None

    def merge(self, other: Member) -> None:
        self.is_class |= other.is_class
        self.takes_self |= other.takes_self
        self.signature = other.signature.widen(self.signature) if other.signature else self.signature


@dataclass
class Owner:
    """A module, or a class under the key "module:name"."""

    members: dict[str, Member] = field(default_factory=dict)
    inspected: bool = False  # a real interpreter listed its members
    dynamic: bool = False  # its instances can have any attribute
    has_dict: bool = False  # its instances can be given attributes

    def merge(self, other: Owner) -> None:
        for name, member in other.members.items():
            self.members.setdefault(name, Member()).merge(member)
        self.inspected |= other.inspected
        self.dynamic |= other.dynamic
        self.has_dict |= other.has_dict


# Nothing below these is listed: they are applications, test suites, or too unlike one another across installations.
OPAQUE = {
    "__main__", "__hello__", "__phello__", "antigravity", "distutils", "encodings", "ensurepip", "formatter", "idlelib",
    "lib2to3", "parser", "pydoc_data", "symbol", "test", "this", "turtledemo",
}  # fmt: skip


def is_opaque(module: str) -> bool:
    last = module.rpartition(".")[2]
    return module in OPAQUE or last in ("test", "tests") or last.startswith("_") and module != "__future__"
