import sys


def wrong_operator(user, order):
    if user is None and user.active:  # want "user is None here"
        return 1
    if order is not None or order.paid:  # want "order is None here"
        return 2


def in_its_message(user):
    if user is None:
        raise LookupError(f"no user {user.name}")  # want "as line 12 shows"


def only_logged(user):
    if user is None:
        print("no user")
    return user.name  # want "test at line 17"


def never_set():
    total = None
    for part in total:  # want "as line 23 shows"
        print(part)


def set_in_one_arm(key):
    user = None
    if key:
        user = load(key)
    return user.name  # want advice "test at line 30"


def set_in_a_loop(names: list[str]) -> str:
    best = None
    for name in names:
        if name:
            best = name
    return best.upper()  # want advice "loop at line 37"


def set_in_a_try(path):
    settings = None
    try:
        settings = load(path)
    except OSError as error:
        print(error)
    return settings["port"]  # want "handler at line 47"


def closed_in_finally(address):
    link = None
    try:
        link = connect(address)
        link.send(b"")
    finally:
        link.close()  # want advice "line 55 raises"


def settled(user, order, parser, kind):
    if user is None:
        sys.exit(1)
    if order is None:
        parser.complain("no order")
    if kind is None:
        print(kind.__class__)
    return user.name, order.total


def needless_test(user):
    if user is not None:
        print("here")
    return user.name


def under_the_same_test(key):
    user, found = None, False
    order = None
    if key:
        order = load(key)
        found = True
    if found:
        return order.total


def from_the_round_before(rows):
    previous = None
    while True:
        row = next(rows)
        if row.number > 0:
            print(previous.total)
        previous = row


def set_by_an_inner_function():
    result = None

    def fill():
        nonlocal result
        result = load()

    fill()
    return result.total


def read_later():
    table = None
    rows = (table[key] for key in KEYS)
    table = load()
    return list(rows)


def expected():
    try:
        value = None
        value.missing
    except AttributeError:
        return True


def may_not_come_back(user, order):
    if order is None:
        logger.fatal("no order")
    if user is None:
        reply = abort(404)
    return user.name, order.total


def fails_on_purpose(found):
    if found is None:
        found.groups()  # keep the AttributeError # want advice "found is None"


DATABASES = None
from local_settings import *

DATABASES["main"] = 1  # want advice "DATABASES is None"
