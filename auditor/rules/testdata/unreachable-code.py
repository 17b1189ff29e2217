def returned(items):
    return items
    items.sort()  # want "never runs"
    print(items)


def branches(flag):
    if flag:
        return 1
    else:
        raise ValueError
    print("done")  # want advice "never runs"


def skipped(items):
    for item in items:
        continue
        print(item)  # want "never runs"


def empty_generator():
    return
    yield


def suppressed(guard):
    with guard:
        raise ValueError
    print("the context manager may swallow it")


def while_case() -> None:
    while True:
        work()
    cleanup()  # want advice "not end normally"


def try_case() -> int:
    try:
        return g()
    except ValueError:
        return 0
    cleanup()  # want advice "not end normally"


def exit_case() -> None:
    sys.exit(1)
    print("bye")  # want advice "not end normally"


def raise_after_return_case(x: int) -> int:
    if x < 0:
        return 0
        raise ValueError("neg")  # want advice "not end normally"
    return x


def every_case(kind: int) -> int:
    match kind:
        case 1:
            return 1
        case _:
            return 2
    cleanup()  # want advice "never runs"


def no_break(names: list[str]) -> str:
    for name in names:
        print(name)
    else:
        return ""
    cleanup()  # want advice "never runs"


def broken_out_of(names: list[str]) -> str:
    while True:
        try:
            break
        finally:
            print(names)
    cleanup()
