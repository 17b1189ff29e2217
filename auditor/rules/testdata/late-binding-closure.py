import threading


def stored(items, table, button):
    out = []
    for item in items:
        out.append(lambda: item)  # want "item"
        table[item] = lambda value: value * item  # want "item"
        button.connect(lambda: print(item))  # want advice "item"
        threading.Thread(target=lambda: print(item)).start()  # want advice "item"
    for key, value in table.items():
        label = key.upper()

        def render():
            return label  # want "label"

        table[key] = render
    return [lambda x: x + n for n in items], {k: lambda: k for k in items}  # want "n" "k"


def yielded(items):
    for item in items:
        yield {"run": lambda: item}


def quiet(items, rows, scale):
    out = []
    for item in items:
        out.append(lambda item=item: item)
        out.append(lambda: scale)
        out.append(sorted(rows, key=lambda row: row[item]))
        out.append((lambda: item)())

        def show():
            return item

        out.append(show())
    for item in items:
        if item:
            out.append(lambda: item)
            break
    return [max(rows, key=lambda row: row[n]) for n in items]


def comp_return_case(ns: list[int]) -> dict[int, Callable]:
    return {n: (lambda x: x ** n) for n in ns}  # want "value of n"


def while_case(n: int) -> list:
    fs = []
    i = 0
    while i < n:
        fs.append(lambda: i)  # want "value of i"
        i += 1
    return fs


async def async_task_case(urls: list[str]) -> None:
    tasks = []
    for url in urls:
        async def go() -> None:
            await fetch(url)  # want advice "value of url"
        tasks.append(asyncio.create_task(go()))
    await asyncio.gather(*tasks)


def thread_list_case(names: list[str]) -> None:
    threads = [threading.Thread(target=lambda: print(name)) for name in names]  # want advice "value of name"
    for t in threads:
        t.start()


def genexp_case(items, keys) -> list:
    out = []
    for k in keys:
        out.append(x[k] for x in items)  # want "value of k"
    return out


def filter_chain_case(nums, divs) -> list:
    for d in divs:
        nums = filter(lambda n: n % d, nums)  # want "value of d"
    return list(nums)


def wrapped_case(names) -> list:
    out = []
    for n in names:
        out.append(Command(n, lambda: run(n)))  # want advice "value of n"
    return out


def iadd_case(names) -> list:
    out = []
    for n in names:
        out += [lambda: n]  # want "value of n"
    return out


def partial_cases(names) -> list:
    out = []
    for n in names:
        out.append(functools.partial(lambda a, b: a + b, n))
        out.append(list(map(lambda x: x + n, names)))
        out.append(re.sub("a", lambda m: n, "x"))
        out.append(sum(x * n for x in names))
        out.extend(x * n for x in names)
    return out


def visible(tree):
    for folder, names in tree:
        names = filter(lambda name: name != folder, names)
        print(list(names))


def installed(target, names):
    for name in names:
        setattr(target, name, lambda: name)  # want advice "last value"

def later(app, limits):
    for limit in limits:
        yield lambda value: value <= limit  # want advice "last value"
    for path in limits:

        @app.get(path)
        def page():
            return path  # want advice "last value"

    for report in limits:
        scheduler.add_job(lambda: send(report))  # want advice "last value"
        with_retry(lambda: send(report))

def narrowed(rows, filters):
    for key in filters:
        rows = (row for row in rows if row[key])  # want advice "last value of key"
    return list(rows)
