def twice(values):
    squares = (value * value for value in values)
    total = sum(squares)
    return total / len(list(squares))  # want "squares"


def mapped(values):
    numbers = map(int, values)
    return min(numbers), max(numbers)  # want "numbers"


def either(values, flag):
    numbers = map(int, values)
    if flag:
        return sum(numbers)
    return max(numbers)


def listed(values):
    numbers = [int(value) for value in values]
    return min(numbers), max(numbers)


def in_one_arm(values, flag):
    numbers = map(int, values)
    if flag:
        low = min(numbers)
        return low, max(numbers)  # want "line 27"


def each_round(rows, words):
    numbers = map(int, words)
    for row in rows:
        for number in numbers:  # want "numbers"
            print(row, number)


def once_in_a_loop(rows, words):
    numbers = map(int, words)
    for row in rows:
        if row.is_last:
            print(list(numbers))


def cut_short(words):
    numbers = map(int, words)
    try:
        return list(numbers)
    except ValueError:
        return list(numbers)


def counted_first(file):
    import csv

    rows = csv.reader(file)
    count = sum(1 for _ in rows)
    return count, [row[0] for row in rows]  # want "rows"


def wound_back(file):
    import csv

    rows = csv.reader(file)
    count = len(list(rows))
    file.seek(0)
    return count, list(rows)


def only_stored(words):
    numbers = map(int, words)
    return dict(rows=numbers), list(numbers)


def mapped_and_wound_back(file):
    lines = map(str.strip, file)
    first = list(lines)
    file.seek(0)
    return first, list(lines)
