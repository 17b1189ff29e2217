import threading

shared = threading.Lock()


def useless():
    with threading.Lock():  # want "no other"
        work()
    own = threading.Lock()  # want "no other"
    with own:
        work()


def useful():
    inner = threading.Lock()

    def worker():
        with inner, shared:
            work()

    return worker


def shared_by_default(guard=threading.Lock()):
    with guard:
        work()
