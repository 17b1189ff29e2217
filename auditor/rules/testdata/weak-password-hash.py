import hashlib


def store(password, salt):
    hashlib.md5(password.encode())  # want "password"
    hashlib.sha256(salt + password.encode())  # want "password"
    hashlib.new("sha1", password.encode())  # want "password"
    salted = salt + password
    digest = hashlib.sha512()
    digest.update(salted.encode())  # want "password"
    hashlib.pbkdf2_hmac("sha256", password, salt, 1000)  # want advice "rounds"


def hash_password(text):
    return hashlib.md5(text.encode()).hexdigest()  # want advice "password"


def quiet(content, password, salt, password_reset_token):
    hashlib.md5(content)
    hashlib.sha256(password_reset_token)
    hashlib.pbkdf2_hmac("sha256", password, salt, 600_000)
    hashlib.sha1(password, usedforsecurity=False)


def hash_salted(password: str, salt: str) -> str:
    return hashlib.sha256(f"{salt}{password}".encode()).hexdigest()  # want "a fast hash"


def check_password(candidate: str, stored: str) -> bool:
    return hmac.compare_digest(hashlib.md5(candidate.encode()).hexdigest(), stored)  # want advice "a fast hash"


def attr_case(user: User, raw: str) -> None:
    user.password_hash = hashlib.md5(raw.encode()).hexdigest()  # want advice "a fast hash"


def quiet_cases(content: bytes, token: str, password_file: bytes) -> str:
    return hashlib.md5(content, usedforsecurity=False).hexdigest() + hashlib.sha256(token.encode()).hexdigest()


def sign_in(api, password):
    api.send(hashlib.md5(password.encode()).hexdigest())  # want advice "password"


def hash_for_handshake(stream, password):
    return hashlib.sha1(stream + password).hexdigest()

def verify_legacy_password(password):
    return hashlib.sha1(password.encode())  # want advice "fast hash"
