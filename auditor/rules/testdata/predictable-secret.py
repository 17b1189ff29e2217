import random
import secrets


def make_api_key():
    return "%032x" % random.getrandbits(128)  # want "predictable"


def sign_up(user):
    user.otp = random.randint(100000, 999999)  # want "predictable"
    send(session_id=random.random())  # want "predictable"
    user.password = secrets.token_hex()


def new_password(alphabet):
    letters = [random.choice(alphabet) for _ in range(12)]  # want "predictable"
    return "".join(letters)


def refresh_token(client):
    delay = random.uniform(0, 1)
    client.wait(delay)
    return client.refresh()


def sample_token(tokens, weights):
    next_token = random.choices(tokens, weights)
    key = random.choice(tokens)
    return next_token, key


def one_time_code() -> str:
    return f"{random.randrange(10**6):06d}"  # want "a predictable generator"


def new_session(sessions: dict[str, str], user: str) -> str:
    sid = "".join(random.choice("abc") for _ in range(20))  # want advice "a predictable generator"
    sessions[sid] = user
    return sid


def generate_password(n: int) -> str:
    rng = random.Random()
    out = ""
    for _ in range(n):
        out += rng.choice("abc")  # want "a predictable generator"
    return out


def generate_key() -> bytes:
    return random.randbytes(32)  # want advice "a predictable generator"


def salt_case(p: str) -> bytes:
    salt = random.randbytes(16)  # want advice "a predictable generator"
    return salt


def pick_token(tokens: list[str], players: list[str]) -> str:
    random.shuffle(players)
    token = random.choice(["hat", "car", "dog"])
    return random.choice(tokens)


def play() -> int:
    secret = random.randint(1, 100)
    return secret


def remember(response, sessions, user):
    drawn = str(random.gauss(0, 1))[2:]  # want "identifies a visitor"
    sessions[user] = drawn
    response.set_cookie("visitor", str(random.random()))  # want "identifies a visitor"
    response.set_cookie("seen", "yes", max_age=random.randint(3600, 7200))
    session["group"] = random.random()
    sessions[user] = random.SystemRandom().normalvariate(0, 1)

import hashlib, time

reset_token = hashlib.sha256(str(time.time()).encode()).hexdigest()  # want advice "the clock"
signed_token = sign({"issued": time.time()})
