def has(items, wanted):
    for item in items:  # want "second item"
        if item == wanted:
            return True
        else:
            return False


def total(items):
    found = 0
    for item in items:  # want "second item"
        found += item
        return found


def first(items):
    for item in items:
        return item


def first_kept(items):
    for item in items:
        if not item:
            continue
        return item


def address_of_first(rows):
    for row in rows:
        if row.local:
            return row.path
        return row.url
