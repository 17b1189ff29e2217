def tax(order):
    # TODO: look up the rate  # want "in place of"
    return 0


def ship(order):
    if order.express:
        pass  # FIXME  # want "in place of"
    # TODO: implement retries  # want advice "unwritten"
    # In a real implementation, this would call the carrier.  # want advice "unwritten"
    return send(order)


def finished(todos):
    # TODO: drop this once the old format is gone
    # TODO(ana): add a cache, see #12
    # Each todo has a title.
    return [todo.title for todo in todos]


def ret_none_case(x: int) -> int:
    # TODO: implement  # want "of the code"
    return 0


def branch_pass_case(kind: str) -> None:
    if kind == "a":
        go()
    else:
        # TODO: refunds  # want "of the code"
        pass


def todo_body_case(x: int) -> int:
    # TODO: apply the discount  # want advice "is still unwritten"
    return x


def rate(order):
    # For now, just return zero.  # want advice "fixed result"
    return 0


def score(text):
    """TODO: use the model."""  # want advice "fixed result"
    return 0.0


def pay(amount):
    # TODO: charge the card  # want advice "unwritten"
    # TODO: delete this once receipts move
    # Cash is enough for now.
    return receipt(amount)


def loading_text():
    # Placeholder shown while the name loads.
    return "..."


def similarity(a, b):
    return 0.0  # placeholder value  # want advice "fixed result"

def weather(city):
    # Mock data for the demonstration  # want advice "fixed result"
    return {"city": city, "degrees": 21}


def kind_of(plugin, is_module=None):
    if is_module is None:
        is_module = plugin.kind == "module"
    else:
        # TODO deprecate this argument # want advice "in place of"
        pass
    return is_module
