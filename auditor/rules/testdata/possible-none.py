import os
import re
import xml.etree.ElementTree as ET

WORD = re.compile(r"\w+")


def direct(text, table: dict[str, str], db):
    re.match("a", text).group(1)  # want "None"
    WORD.search(text)[0]  # want "None"
    os.getenv("HOME").strip()  # want "None"
    int(os.environ.get("PORT"))  # want "None"
    table.get("a").upper()  # want "None"
    table.get("a") + "x"  # want "None"
    db.execute("SELECT name FROM users WHERE id = 1").fetchone()[0]  # want "None"

    os.getenv("HOME", "").strip()
    table.get("a", "").upper()
    db.get("a").upper()
    db.execute("SELECT COUNT(*) FROM users").fetchone()[0]
    re.match(r"\s*", text).end()
    if "b" in table:
        table.get("b").upper()


def through_variable(text):
    found = re.search("a", text)
    return found.group(0)  # want "None"


def optional(name: str | None, other: str | None = None):
    if other:
        print(other.upper())
    return name.upper()  # want "None"


def checked(text):
    found = re.search("a", text)
    if found is None:
        raise ValueError(text)
    return found.group(0)


def caught(text):
    try:
        return re.search("a", text).group(0)
    except AttributeError:
        return ""


def defaulted(name: str | None):
    name = name or ""
    return name.upper()


def dictget_var_case(users: dict[int, str], i: int) -> str:
    name = users.get(i)
    return name.upper()  # want "be None here"


RATES = {"a": 1}


def dictget_module_case(k: str, n: int) -> int:
    return n * RATES.get(k)  # want "be None here"


class SelfGetCase:
    def __init__(self) -> None:
        self.users: dict[int, User] = {}
    def f(self, i: int) -> str:
        return self.users.get(i).name  # want "be None here"


def fetchone_case(db: sqlite3.Connection, i: int) -> str:
    cur = db.cursor()
    cur.execute("SELECT name FROM u WHERE id = ?", (i,))
    row = cur.fetchone()
    return row[0]  # want "be None here"


def etree_case(text: str) -> str:
    root = ET.fromstring(text)
    return root.find("a").text  # want "be None here"


def check_late_case(text: str) -> str:
    m = re.search("a", text)
    v = m.group(0)  # want "be None here"
    if m is None:
        return ""
    return v


def check_no_exit_case(text: str) -> str:
    m = re.search("a", text)
    if m is None:
        print("no match")
    return m.group(0)  # want "be None here"


def compare_case(stock: dict[str, int], k: str) -> bool:
    return stock.get(k) > 0  # want "be None here"


def unpack_case(text: str) -> str:
    a, b = re.match("(a)(b)", text).groups()  # want "be None here"
    return a


def default_case(x: int, xs: list[int] | None = None) -> list[int]:
    xs.append(x)  # want "be None here"
    return xs


class MethodCase:
    def find(self, i: int) -> User | None:
        return self.d.get(i)
    def name(self, i: int) -> str:
        return self.find(i).name  # want "be None here"


def quiet_cases(text: str, d: dict[str, str]) -> str:
    if (m := re.search("a", text)) is not None:
        return m.group(0)
    n = re.search("b", text)
    assert n
    v = (d.get("a") or "").strip()
    w = os.environ.get("A", "x").split()
    q = re.match("c", text)
    return q.group(0) if q else n.group(0)


def quiet_count_cases(db: sqlite3.Connection) -> int:
    cur = db.cursor()
    cur.execute("SELECT COUNT(*) FROM u WHERE a = 1")
    return cur.fetchone()[0]


def git_folder():
    import pathlib
    import shutil

    return pathlib.Path(shutil.which("git"))  # want "may be None"


def second_lookup(text: str) -> str:
    found = re.match("a", text)
    if not found:
        return ""
    found = re.match("b", found.group(0))
    return found.group(0)  # want "None"


def checked_for_one_use(text: str) -> str:
    found = re.match("a", text)
    if found:
        print(found.start())
    return found.group(0)  # want "None"


def checked_in_another_arm(text: str, strict: bool) -> str:
    found = re.match("a", text)
    if strict:
        if found is None:
            raise ValueError(text)
    return found.group(0)  # want "None"


def quiet_paths(text: str, problems: list[str], names: list[str] | None = None) -> str:
    if names is None:
        names = []
    names.append(text)
    first = re.match("a", text)
    if first is None:
        problems.append("no match")
    if problems:
        return ""
    second = re.match("b", text)
    usable = second and text.islower()
    third = re.match("c", text)
    while third is None:
        third = re.match("c", input())
    return first.group(0) + (second.group(0) if usable else third.group(0))


def owner(session, key):
    user = session.query(User).filter_by(id=key).first()
    print(session.query(User).first().id, frame.groupby("a").first().size)
    return user.email  # want "None"


def discount(tier):
    if tier == "gold":
        return 20
    elif tier == "silver":
        return 10


def net(cents, tier):
    return cents - discount(tier)  # want "None"
