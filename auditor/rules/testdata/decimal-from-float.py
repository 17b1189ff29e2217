from decimal import Decimal


def convert(amount: float, text: str, cents: int):
    Decimal(0.1)  # want "binary"
    Decimal(-19.99)  # want "binary"
    Decimal(float(text))  # want advice "binary"
    Decimal(amount)  # want advice "binary"
    Decimal(cents / 100)  # want advice "binary"
    return Decimal("0.1"), Decimal(str(amount)), Decimal(cents), Decimal(0.5), Decimal(text)


from decimal import Decimal


def expr_case(n: int) -> Decimal:
    return Decimal(n * 0.01)  # want advice "float's binary error"


from decimal import Decimal


def round_case(n: float) -> Decimal:
    return Decimal(round(n, 2))  # want advice "float's binary error"

import decimal

vat = decimal.Decimal.from_float(0.19)  # want advice "binary error"
