from abc import ABC, abstractmethod
from typing import Protocol


def save(record) -> None:  # want "save"
    """Write the record."""
    pass


def load(key) -> str: ...  # want "load"


def render(rows):  # want "render"
    raise NotImplementedError("later")


def described(rows) -> int:  # want "described"
    """Count the rows."""


def noop(*args):
    pass


class Journal:
    def flush(self) -> None:  # want advice "flush"
        pass

    def on_change(self) -> None:
        """Hook for subclasses."""

    def __init__(self):
        pass


class Shape:
    def area(self):
        raise NotImplementedError


class Square(Shape):
    def area(self):
        return 1


class Port(ABC):
    @abstractmethod
    def send(self): ...


class Reader(Protocol):
    def read(self) -> str: ...


class Quiet(Handler):
    def log_message(self, *args):
        pass


class Failure(Exception):
    pass


def return_notimpl_case(x: int) -> int:  # want "is a stub"
    return NotImplemented


class Repo:
    def __init__(self) -> None:
        self.d = {}
    def get(self, k: str) -> str:  # want "is a stub"
        ...


class Store(ABC):
    @abstractmethod
    def save(self, k: str) -> None: ...


class FileStore(Store):
    def save(self, k: str) -> None:  # want advice "is a stub"
        pass


def branch_case(kind: str) -> int:
    if kind == "a":
        return 1
    raise NotImplementedError("TODO")  # want advice "is a stub"


async def async_case(x: int) -> None:  # want "is a stub"
    """Send it."""
    pass


def nested_case(xs: list[int]) -> list[int]:
    def key(x: int) -> int:  # want "is a stub"
        pass
    return sorted(xs, key=key)


@functools.cache
def decorated_case(x: int) -> int:  # want "is a stub"
    raise NotImplementedError


class Null:
    def write(self, s: str) -> None:
        pass


class H(http.server.BaseHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


class Exporter:
    def export(self) -> str:
        raise NotImplementedError


class Csv(Exporter):
    def export(self) -> str:
        return ""


@click.group()
def cli() -> None:
    """Tools."""


@functools.singledispatch
def show(x: object) -> str:
    raise NotImplementedError(type(x))


class V:
    def __eq__(self, o: object) -> bool:
        return NotImplemented
    def __exit__(self, *a: object) -> None:
        pass


def quiet_cases_g(xs: Iterator[int], t: tuple[int, ...]) -> None:
    for _ in xs:
        pass
    # The rest of the items are unchanged.
    status = "TODO"


class MemorySink:
    def __init__(self) -> None:
        self.lines = []
    def close(self) -> None:
        # Nothing to release.
        pass


def destroy_monitor(url):
    """No destruction is necessary for this monitor."""


def clean_markup(text):
    raise NotImplementedError("use get_text")

def export(report):  # want advice "only says"
    print("export is not implemented yet")
