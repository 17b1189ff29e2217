def greet(name):
    print("Hello, {name}")  # want "name is not filled in"
    print(f"Hello, {name}", "Hello, {name}".format(name=name))
    logger.info("Hello, {name}", name=name)
    template = "Hello, {name}"
    print("Hello, {other}")
    raise ValueError("no such user: {name!r}")  # want "name is not filled in"
