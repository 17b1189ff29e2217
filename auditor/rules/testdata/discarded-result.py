def forgot(name: str, items: list[int], other):
    name.strip()  # want "discarded"
    sorted(items)  # want "discarded"
    other.total == 0  # want "discarded"
    if not name:
        ValueError("no name")  # want "never raised"
    other.strip()  # want advice "discarded"
    items.sort()
    try:
        sorted(items)
        other == 1
    except TypeError:
        return False
    return True


def documented():
    """Takes {}.""".format("nothing")

def untyped(title, when, frame, sets):
    title.replace(" ", "-")  # want advice "discarded"
    when.replace(tzinfo=None)  # want advice "discarded"
    frame.replace("a", "b", inplace=True)
    os.replace("a", "b")
    sets.union(1, 2)

def tidy(frame):
    import pandas

    frame.dropna()  # want advice "discarded"
    frame.dropna(inplace=True)

class QuotaError(Exception):
    pass


def spend(left):
    if not left:
        QuotaError("used up")  # want "never raised"

def bump(counts, task, other):
    counts["a"] + 1  # want advice "discarded"
    task >> other

def merge(a: set[int], b: set[int]):
    a.union(b)  # want advice "discarded"


def timeit_equality(left, right):
    left == right
