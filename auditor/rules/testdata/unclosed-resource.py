import contextlib
import json
import socket
import sqlite3
from pathlib import Path


def dropped(path: Path):
    json.load(open(path))  # want "never closed"
    path.open().read()  # want "never closed"
    return [line for line in open(path)]  # want "never closed"


def assigned(address):
    link = socket.create_connection(address)  # want "never closed"
    link.sendall(b"x")
    db = sqlite3.connect("a.db")  # want "never closed"
    return db.execute("SELECT 1").fetchall()


def passed(path):
    source = open(path)  # want "never closed"
    return json.load(source)


def early(path):
    source = open(path)  # want "line 30"
    if not source.readline():
        print("empty")
        return ""
    source.close()


def closed_on_each_path(path):
    source = open(path)
    if not source.readline():
        source.close()
        return ""
    source.close()


def handed_on(self, path, stack, files):
    self.log = open(path)
    files.append(open(path))
    first = stack.enter_context(open(path))
    with contextlib.closing(sqlite3.connect(path)) as db:
        db.execute("SELECT 1")
    second = open(path)
    with second:
        first.write(second.read())
    third = open(path)
    return Reader(third)


def failed_to_open(path):
    try:
        source = open(path)
    except OSError:
        return None
    try:
        return source.read()
    finally:
        source.close()


DB = sqlite3.connect("for the life of the process")


def socket_case(host: str) -> bytes:
    s = socket.socket()  # want "is never closed"
    s.settimeout(3)
    s.connect((host, 80))
    return s.recv(10)


def write_chain_case(t: str) -> None:
    open("a", "w").write(t)  # want "is never closed"


def csv_case() -> list[list[str]]:
    fh = open("a")  # want "is never closed"
    reader = csv.reader(fh)
    return [r for r in reader]


def pathopen_case(t: str) -> str:
    fh = Path("a").open()  # want "is never closed"
    return fh.read()


BASE = Path("x")


def pathopen2_case(t: str) -> str:
    fh = (BASE / "a").open()  # want "is never closed"
    return fh.read()


def close_noparen_case(t: str) -> None:
    fh = open("a", "w")  # want "is never closed"
    fh.write(t)
    fh.close


def close_in_branch_case(t: str) -> None:
    fh = open("a", "w")  # want advice "the function's end"
    if t:
        fh.write(t)
        fh.close()


def close_in_try_case(t: str) -> int:
    fh = open("a")  # want advice "except at line 118"
    try:
        n = int(fh.read())
        fh.close()
        return n
    except ValueError:
        return 0


def loop_case(names: list[str]) -> int:
    n = 0
    for name in names:
        fh = open(name)  # want advice "but the last"
        n += len(fh.readlines())
    fh.close()
    return n


def join_case() -> str:
    return "".join(open("a"))  # want "is never closed"


def sum_case() -> int:
    return sum(1 for _ in open("a"))  # want "is never closed"


def cursor_case() -> list:
    db = sqlite3.connect("a")  # want "is never closed"
    cur = db.cursor()
    cur.execute("SELECT 1")
    return cur.fetchall()


def with_db_case() -> list:
    with sqlite3.connect("a") as db:  # want advice "is never closed"
        return db.execute("SELECT 1").fetchall()


def helper_case_g(fh: TextIO) -> str:
    return fh.read()


def helper_case() -> str:
    fh = open("a")  # want "is never closed"
    return helper_case_g(fh)


class QuietCases:
    def __init__(self) -> None:
        self.fh = open("a")
    def close(self) -> None:
        self.fh.close()


def quiet_cases() -> None:
    open("a", "w").close()
    with ExitStack() as st:
        fs = [st.enter_context(open(n)) for n in "ab"]
        g = open("b")
        st.callback(g.close)
    fh = open("a", "w")
    fh.write("x")
    fh.close()
    webbrowser.open("x")
    with open("a") as a, open("b") as b:
        print(a, b)
    h = None
    try:
        h = open("a")
    finally:
        if h:
            h.close()


def in_memory(stream):
    import sqlite3
    import tarfile

    tarfile.open(fileobj=stream).getnames()
    tarfile.open(fileobj=stream, mode="w").add("a")  # want "never closed"
    sqlite3.connect(":memory:").commit()


def temporary_names():
    import tempfile

    _, first = tempfile.mkstemp()  # want advice "descriptor"
    second = tempfile.mkstemp()[1]  # want advice "descriptor"
    descriptor, third = tempfile.mkstemp()
    os.close(descriptor)


def closed_in_one_case(path, kind):
    source = open(path)  # want "after the return"
    match kind:
        case "a":
            source.close()
            return 1
        case _:
            return 2


def opened_in_a_try(path):
    try:
        source = open(path)  # want "after the return"
    except OSError:
        return None
    if not source.readline():
        return None
    source.close()


def closed_under_a_flag(path, early):
    source = open(path)
    closed = False
    if early:
        source.close()
        closed = True
    if not closed:
        source.close()
    return closed


def hands_out_a_method(path):
    file = open(path, "rb")
    return file.read


def ends_the_process(path):
    file = open(path)  # want advice "raises"
    if not path:
        raise SystemExit(1)
    file.close()
