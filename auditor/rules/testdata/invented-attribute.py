import datetime
import json as codec
import logging
import os
import secrets
import socket
import sys
from collections import deque
from datetime import timedelta
from pathlib import Path
from typing import List

codec.parse("{}")  # want "json has no attribute parse"
os.path.is_file("a")  # want "os.path has no attribute is_file"
datetime.now()  # want "datetime has no attribute now"
datetime.datetime.from_iso("x")  # want "datetime.datetime has no attribute from_iso"
datetime.datetime.now().to_iso()  # want "to_iso"
timedelta(1).hours  # want "hours"
Path("a").read()  # want "pathlib.Path has no attribute read"
Path("a").name.contains("x")  # want "str has no attribute contains"
deque().push(1)  # want "push"
"a b".split().length  # want "list has no attribute length"
logging.getLogger().success("done")  # want advice "success"
secrets.random_token()  # want advice "random_token"
socket.SO_OF_SOME_SYSTEM  # want advice "SO_OF_SOME_SYSTEM"

os.path.lexists("a"), os.startfile, os.fork, sys.frozen, sys._MEIPASS, Path("a").walk(), datetime.UTC

logging.TRACE = 5
print(logging.TRACE)
if hasattr(os, "unusual"):
    os.unusual()
try:
    sys.maxint
except AttributeError:
    pass


def annotated(names: list[str], text: str, older: List[int], row: tuple, options: dict) -> None:
    names.push("a")  # want "list has no attribute push"
    older.contains(1)  # want "contains"
    text.shout()  # want advice "shout"
    print(row.field, text.value)
    if isinstance(options, Config):
        options.reload()


def assigned(flag: bool) -> None:
    seen = set()
    seen.append(1)  # want "set has no attribute append"
    either = []
    if flag:
        either = deque()
    either.popleft()
    text = "a"
    text = convert(text)
    text.anything()


def shadowed(codec: "LineFormat", os) -> None:
    codec.parse("a")
    os.anything


def levels():
    import logging

    print(logging.ANSWER, logging.DISABLED)  # want advice "ANSWER" "DISABLED"
    print(logging.WARNNING)  # want "WARNNING"


def shown(value):
    text = repr(value)
    if not isinstance(text, str):
        text = text.decode()


def annotated_only():
    found: codec.Document = None  # want advice "Document"


def after_operators(name, other):
    import datetime as dates
    import pathlib as paths

    (paths.Path("logs") / name / "today").read_lines()  # want "read_lines"
    (dates.datetime(2020, 1, 2) - dates.datetime(2020, 1, 1)).total_hours()  # want "total_hours"
    ([1] + [2]).flatten()  # want "flatten"
    ("%s!" % name).shout()  # want "shout"
    (dates.datetime(2020, 1, 2) - dates.timedelta(1)).isoformat()
    (dates.datetime(2020, 1, 2) - other).total_hours()
    ([1] + other).flatten()


class KeptForPython2:
    def __div__(self, other):
        import operator

        return operator.div(self.value, other)  # want advice "div"
