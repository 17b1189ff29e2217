import threading

lock = threading.Lock()


def never():
    lock.acquire()  # want advice "never released"
    work()


def early(job):
    lock.acquire()  # want "line 14"
    if not job:
        return
    lock.release()


def unprotected(job):
    lock.acquire()  # want advice "raises"
    work(job)
    lock.release()


def protected(job):
    lock.acquire()
    try:
        return work(job)
    finally:
        lock.release()


def tried(job):
    if not lock.acquire(timeout=1):
        return
    try:
        work(job)
    finally:
        lock.release()


class Guard:
    def __enter__(self):
        self.mutex.acquire()

    def __exit__(self, *details):
        self.mutex.release()


class SelfCase:
    def f(self, n: int) -> bool:
        self._lock.acquire()  # want "return at line 53"
        if n > self.b:
            return False
        self.b -= n
        self._lock.release()
        return True


def except_case(lock: threading.Lock) -> None:
    lock.acquire()  # want advice "except at line 64"
    try:
        work()
        lock.release()
    except ValueError:
        log()


def after_try_case(lock: threading.Lock) -> int:
    lock.acquire()  # want "at line 7"
    try:
        n = work()
    except ValueError:
        return 0
    lock.release()
    return n


def continue_case(lock: threading.Lock, xs: list[int]) -> None:
    for x in xs:
        lock.acquire()  # want "continue at line 82"
        if x:
            continue
        n = x
        lock.release()


def if_case(lock: threading.Lock) -> int:
    if lock.acquire(timeout=1):  # want advice "is never released"
        return work()
    return 0


async def async_case(lock: asyncio.Lock, d: dict) -> int:
    await lock.acquire()  # want advice "line 95 raises"
    v = d["a"]
    lock.release()
    return v


def branch_case(lock: threading.Lock, ok: bool) -> None:
    lock.acquire()  # want advice "the function's end"
    if ok:
        lock.release()


def quiet_cases(lock: threading.Lock, limiter: RateLimiter, pool) -> int:
    limiter.acquire()
    got = lock.acquire(blocking=False)
    if not got:
        return 0
    try:
        return 1
    finally:
        lock.release()


def quiet_cases_g(lock: threading.Lock) -> None:
    if lock.acquire(timeout=1):
        try:
            work()
        finally:
            lock.release()


def taken_only_if_shared(lock, shared, job):
    if shared:
        lock.acquire()
    if not job:
        if shared:
            lock.release()
        return
    if shared:
        lock.release()


def released_in_a_loop(lock, jobs):
    lock.acquire()  # want "after the return"
    while True:
        if not jobs:
            return
        if jobs.pop():
            lock.release()
            break


class Consumer:
    def take(self):
        self.permits.acquire()  # want advice "still held"
        if self.queue:
            return self.queue.pop()
        self.permits.release()

    def finish(self):
        self.permits.release()


def handed_to_a_thread(turn, job):
    turn.acquire()  # want advice "still held"
    if job.is_slow:
        threading.Thread(target=job.run, args=(turn,)).start()
        return
    turn.release()
