def update(order):
    check(order)
    # ... rest of the function unchanged ...  # want "left out"
    # ... existing code ...  # want "left out"
    # (other methods remain the same)  # want "left out"
    # same as before  # want advice "left out"
    # rest unchanged  # want "left out"
    # Implementation omitted for brevity  # want "left out"
    ...  # want "left out"
    # The rest of the line is the message.
    # Leave the rest unchanged so that offsets hold.
    # Existing code relies on this order.
    order.total = 0  # unchanged
    return "# ... existing code ...", order[...]


def branch_dots_case(xs: list[int]) -> int:
    t = 0
    for x in xs:
        ...  # want advice "left out here"
    return t


class RestCase:
    def f(self) -> int:
        return 1

    # ... rest of the class unchanged  # want "left out here"


def rest2_case(x: int) -> int:
    x += 1
    # validate the input
    # ... (remaining validation logic stays the same)  # want "left out here"
    return x


def rest3_case(x: int) -> int:
    x += 1
    # ...  # want advice "left out here"
    return x


def rest4_case(x: int) -> int:
    # keep the existing implementation here  # want advice "left out here"
    return x


DOTS = {
    "dotso": "x",  # ... other dots
}


def kept(x):
    # keep existing implementation  # want advice "left out"
    check(x)
    # ... handle the other cases similarly  # want "left out"
    return x


def unanswered(x):
    # Your code here  # want "left out"
    pass


def unanswered_between(xs):
    found = []
    # write your solution here  # want "left out"
    return found


def unanswered_at_the_end(x):
    check(x)
    # implementation goes here  # want "left out"


def unanswered_beside(x):
    total = 0  # your code here  # want "left out"
    return total


def answered(xs):
    # Your code here
    total = 0
    for x in xs:
        total += x
    return total


def answered_in_one_line(x):
    # Add your logic here
    return x * 2


def answered_beside(x):
    total = sum(x)  # your code here
    return total

def handle(event):
    check(event)
    # (rest of the handler is the same as before)  # want advice "left out"

def process(batch):
    # ... (imports unchanged)  # want "left out"
    for row in batch:
        # processing logic goes here  # want "left out"
        pass
