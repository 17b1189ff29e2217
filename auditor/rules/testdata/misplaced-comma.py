roles = [
    "admin",
    "editor"  # want "two strings are one"
    "viewer",
]
messages = [
    "Done",
    "The file could not be read. "
    "Check its permissions.",
]
self.retries = retries,  # want "makes this a tuple"
self.args = first,
