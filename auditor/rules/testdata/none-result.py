import random


def lost(items: list[int], other):
    ordered = items.sort()  # want "returns None"
    mixed = random.shuffle(items)  # want "returns None"
    for item in items.reverse():  # want "returns None"
        print(item)
    items.append(1)
    frame = other.append(1)
    last = items.pop()
    return items.sort()  # want "returns None"


def replaced_parameter(items: list[int], extra: int) -> list[int]:
    items = items.append(extra)  # want "append"
    return items


def chained(words: list[str], first: dict[str, int], second: dict[str, int]) -> dict[str, int]:
    print(" ".join(words.reverse()))  # want "reverse"
    return first.copy().update(second)  # want "update"
