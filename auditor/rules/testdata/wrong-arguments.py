import functools
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple, Protocol


def join(first, /, second, third="", *, separator):
    return separator.join((first, second, third))


join("a", "b", separator="")
join("a", separator="", second="b")
join("a", "b", "c", "d")  # want "at most 3 positional arguments, and is given 4"
join("a")  # want "without second, separator"
join("a", "b", seperator="")  # want "no keyword seperator"
join("a", "b", second="c", separator="")  # want "both by position and by keyword"
join(first="a", second="b", separator="")  # want "no keyword first"
join(*words, separator=""), join("a", **options)
join(*words)  # want "without separator"


def anything(*values, **options):
    pass


@inject
def decorated(session):
    pass


@functools.cache
def cached(key):
    pass


double = lambda x: 2 * x
anything(1, 2, three=3), decorated()
cached()  # want "without key"
double(1, 2)  # want "at most 1"

if modern:
    def either(a): ...
else:
    def either(a, b): ...
either(1, 2)


class Account:
    def __init__(self, owner, balance=0):
        self.pay(1, 2)  # want "at most 1 positional argument, and is given 2"
        self.hook(1)
        self.replaced = print

    def pay(self, amount):
        self.replaced(1, 2)

    def replaced(self): ...

    def hook(self):
        raise NotImplementedError

    def forgetful():
        return 1

    @staticmethod
    def rate(year):
        return year

    @classmethod
    def empty(cls, owner):
        return cls(owner, 0, "a subclass may take this")


class Savings(Account):
    def __init__(self):
        super().__init__()  # want "without owner"


class Plain:
    pass


class Foreign(Model):
    pass


class Refused(ValueError):
    def __init__(self, code):
        super().__init__(code, "refused")


account = Account("ann")
account.pay()  # want "without amount"
account.forgetful()  # want "no parameter for self"
account.rate(2020), Account.rate(2020), Account.empty("bob"), Account.pay(account, 1)
Account()  # want "without owner"
Plain(1)  # want "at most 0"
Refused()  # want "without code"
Foreign(name="a")


@dataclass(frozen=True)
class Point:
    count: ClassVar[int] = 0
    x: int
    tags: list[str] = field(default_factory=list)
    length: int = field(init=False)


@dataclass
class Labelled(Point):
    label: str = ""


@dataclass(kw_only=True)
class Options:
    depth: int


class Pair(NamedTuple):
    left: int
    right: int = 0


Point(1), Labelled(1, [], "a"), Pair(1), Options(depth=1)
Point()  # want "without x"
Labelled(1, name="a")  # want "no keyword name"
Pair(1, 2, 3)  # want "at most 2"


class Handler(Protocol):
    def handle(self, request): ...


def dispatch_to_an_older_handler(handler: Handler):
    handler.handle(1, 2)


class Job:
    def label(self, args):
        return str(args)

    def run(self, args):
        if self.old_style:
            self.label(self, args)  # want advice "at most 1"
        else:
            self.label(args)
        if args:
            self.label(args)
            self.label()  # want "without args"
        try:
            self.label(args)
        except TypeError:
            self.label()

def on_change(form, created):
    print(form, created)


try:
    on_change(1, True)
except TypeError as error:
    on_change(1)
