import hashlib


def digests(document, password):
    hashlib.md5(document)  # want "collisions"
    algorithm = "SHA1"
    hashlib.new(algorithm)  # want "collisions"
    hashlib.new("sha384")
    hashlib.md5(document, usedforsecurity=False)
    hashlib.md5(password)
