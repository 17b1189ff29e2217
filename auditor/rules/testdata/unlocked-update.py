import threading

total = 0
lock = threading.Lock()


def racy():
    global total
    total += 1  # want "total"


def careful():
    global total
    with lock:
        total += 1


def single_threaded():
    global total
    total += 1


threads = [threading.Thread(target=racy) for _ in range(4)]
others = [threading.Thread(target=careful) for _ in range(4)]

class Stock:
    def __init__(self):
        self.guard = threading.Lock()

    def add(self):
        with self.guard:
            self.count += 1

    def take(self):
        self.count -= 1  # want "no lock"

    def _take_held(self):
        self.count -= 1
