a = code is 404  # want "identity"
b = name is not "admin"  # want "identity"
c = items is []  # want "identity"
d = code is -1  # want "identity"
e = code is None or code is True or code is ... or code is other


def chain_case(a: str) -> bool:
    return a is "" or a is ()  # want "identity" "identity"


OK = 404


def const_case(a: int) -> bool:
    return a is OK  # want advice "identity, not value"

def same(a: str, b: str):
    show(a is b)
    return a.lower() is b.lower()  # want advice "identity"
