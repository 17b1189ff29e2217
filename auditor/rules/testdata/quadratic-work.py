from collections import deque


def slow(items: list[str], banned: list[str]):
    seen = []
    text = ""
    for item in items:
        if item not in seen:  # want "seen"
            seen.append(item)
        print(items.count(item))  # want "items"
        text += item  # want "text"
    merged = []
    for item in items:
        merged = merged + [item]  # want "merged"
    while seen:
        seen.pop(0)  # want "seen"
    return [item for item in items if item in banned]  # want "banned"


def quick(items: list[str], banned: set[str]):
    queue = deque(items)
    vowels = ["a", "e"]
    total = 0
    for item in items:
        line = ""
        line += item
        total += 1
        parts = list(item)
        if item in banned or item in vowels or "x" in parts:
            queue.popleft()
    return "a" in items

flat = sum(rows, [])  # want "sum copies"
count = sum(sizes, 0)
