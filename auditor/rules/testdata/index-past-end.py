def past(items):
    print(items[len(items)])  # want "past the end"
    for index in range(len(items) + 1):
        print(items[index])  # want "past the end"
    for index in range(len(items)):
        print(items[index + 1])  # want "past the end"


def quiet(items, table):
    table[len(table)] = 1
    print(items[len(items) - 1], items[:len(items)])
    for index in range(len(items) + 1):
        print(items[:index])
        if index < len(items):
            print(items[index])
    for index in range(len(items) - 1):
        print(items[index + 1])

def more(xs: list):
    i = 0
    while i <= len(xs):
        show(xs[i])  # want "past the end"
        i += 1
    for j in range(len(xs), -1, -1):
        show(xs[j])  # want "past the end"
    for k, x in enumerate(xs):
        show(xs[k + 1] - x)  # want "past the end"
    for m, x in enumerate(xs):
        if x == "--name":
            show(xs[m + 1])
    for n in range(len(xs)):
        if xs[n] == "--name":
            show(xs[n + 1])  # want advice "past the end"
    size = len(xs)
    return xs[size]  # want "past the end"

import random

names[random.randint(0, len(names))]  # want advice "randint"
names[random.randint(0, len(names) - 1)]
