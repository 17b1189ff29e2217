from decimal import Decimal


def total(price: float, quantity: int) -> float:
    return price * quantity  # want "price"


def to_cents(amount: float) -> int:
    return int(amount * 100)  # want "cent"


def add_up(prices: list[float]) -> float:
    return sum(prices)  # want "prices"


def parse(row):
    balance = float(row["balance"])  # want "balance"
    return balance


def exact(price: Decimal, price_cents: int, tax_rate: float, total: float):
    return price * 2, price_cents * 2, tax_rate * 2, total * 2

def add_tax(amount: float):
    return amount * 1.2  # want "money"


def brighten(amount: float):
    return amount * 1.2

class Line:
    price: float


def cost(line):
    return line.price * 2  # want "money"

def parsed(row):
    return float(row["price"]) * 2  # want "money"


def said_once_at_the_first(row, fee: float):
    price = float(row["price"])  # want "money"
    fee += 1
    return price, fee * 2
