import collections


def add(tag, tags=[]):  # want "tags"
    tags.append(tag)


def count(word, *, totals: dict = {}):  # want "totals"
    totals[word] = 1


def group(key, groups=collections.defaultdict(list)):  # want "groups"
    groups[key].append(1)


def grow(more, seen=set()):  # want "seen"
    seen |= more


class Cart:
    def __init__(self, items=[]):  # want advice "items"
        self.items = items


def read_only(key, names=["a"], table={}):
    return key in names or table.get(key)


def copied(tag, tags=[]):
    tags = list(tags)
    tags.append(tag)


def fib(n, memo={}):
    if n not in memo:
        memo[n] = n


def alias_case(x: int, acc: list[int] = []) -> list[int]:  # want "default of acc"
    out = acc
    out.append(x)
    return out


def count(word: str, cache: dict[str, int] = {}) -> int:  # want advice "default of cache"
    """Count afresh."""
    cache[word] = cache.get(word, 0) + 1
    return cache[word]


def heap_case(x: int, heap: list[int] = []) -> None:  # want "default of heap"
    heapq.heappush(heap, x)

class Options:
    def __init__(self):
        self.flags = []


def fill(into):
    into.append(1)


def build(
    options=Options(),  # want advice "of options"
    found=[],  # want advice "of found"
):
    options.flags.append("a")
    fill(found)


def read(options=Options()):
    return len(options.flags)


def class_for(key, made={}):  # want advice "of made"
    if key in made:
        return made[key]
    made[key] = type(key, (), {})


def first_time(key, seen=set()):  # want "of seen"
    if key in seen:
        return False
    seen.add(key)
