calls = 0
input = input
main()  # want "main is read before"


def main() -> None:
    calls += 1  # want "calls is read before"


def declared() -> None:
    global calls
    calls += 1


def total(values: list[int]) -> int:
    for value in values:
        result += value  # want "result is read before"
    return result


def shadows(items: list[int]) -> int:
    len = len(items)  # want "len is read before"
    return len


def only_annotated() -> int:
    size: int
    return size  # want "size is read before"


def set_in_an_earlier_round(values: list[int]) -> None:
    for index, value in enumerate(values):
        if index:
            print(previous)
        previous = value


def set_by_an_inner_function() -> int:
    def fill() -> None:
        nonlocal late
        late = 1

    fill()
    print(late)
    late = 2
    return late


def walrus(text: str) -> str:
    return first if (first := text[:1]) else ""


def in_headers(path: str) -> None:
    with open(path) as file, wrap(file) as wrapped:
        for line in wrapped:
            print(line)
    try:
        pass
    except OSError as error:
        print(error)


def forward(node: Node) -> None:
    print(Node)


class Node:
    pass


def reason(raw):
    try:
        return int(raw)
    except ValueError as error:
        print(error)
    return str(error)  # want "deleted at the end"


def kept_reason(raw):
    with open(raw) as file:
        try:
            return int(raw)
        except ValueError as error:
            kept = error
    return kept, file


def in_the_other_arm(flag):
    if flag:
        label = "on"
        return label
    return label  # want "no value on any path"


def deleted(rows):
    first = rows[0]
    del first
    return first  # want "no value on any path"


def only_logged(path):
    try:
        settings = load(path)
    except OSError as error:
        print(error)
    return settings  # want "after the handler"


def raised_only_sometimes(path, strict):
    try:
        settings = load(path)
    except OSError:
        if strict:
            raise
    return settings  # want advice "after the handler"


def closed_in_finally(address):
    try:
        link = connect(address)
        link.send(b"")
    finally:
        link.close()  # want advice "raises"


def one_arm(price: int, member: bool) -> int:
    if member:
        discount = 5
    return price - discount  # want advice "on one path"


def open_chain(operator: str) -> int:
    if operator == "+":
        sign = 1
    elif operator == "-":
        sign = -1
    return sign  # want advice "on one path"


def quiet_paths(path, verbose, parser, color, rows):
    if verbose:
        started = now()
    try:
        settings = load(path)
    except OSError:
        parser.complain("no settings")
    if color == Color.RED:
        code = 1
    elif color == Color.BLUE:
        code = 2
    for row in rows:
        last = row
    try:
        size = len(rows)
        mean = 1 / size
    except ZeroDivisionError:
        mean = size
    try:
        head, tail = path.split("/")
    except ValueError:
        head = tail = path
    finally:
        print(head, tail)
    if verbose:
        print(started)
    return settings, code, last, mean


def error_is_passed_on(key):
    failure = None
    try:
        value = load(key)
    except OSError as error:
        failure = error
    settle(failure)
    return value


async def handler_waits(key, shutdown):
    try:
        value = load(key)
    except OSError:
        await shutdown
    return value
