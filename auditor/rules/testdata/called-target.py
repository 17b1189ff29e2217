import threading


def work():
    print("working")


def make_worker():
    return work


threading.Thread(target=work())  # want "at once"
threading.Thread(target=work)
threading.Thread(target=make_worker())

def size(url) -> int:
    return len(url)


def sizer(url) -> Callable:
    return lambda: len(url)


asyncio.to_thread(size(url))  # want "runs at once"
asyncio.to_thread(sizer(url))

threading.Thread(target=size).run()  # want advice "at once"
