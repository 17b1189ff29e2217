import os

DB_PASSWORD = "plum-Kettle7"  # want "DB_PASSWORD"
settings = {"password": "plum-Kettle7"}  # want "password"
app.config["SECRET_KEY"] = "plum-Kettle7"  # want "SECRET_KEY"
connect(user="app", passwd="plum-Kettle7")  # want "passwd"
smtp.login("app", "plum-Kettle7")  # want "login"
fallback = os.environ.get("DB_PASSWORD", "plum-Kettle7")  # want "DB_PASSWORD"


def check(password, admin_password="letmein"):  # want advice "admin_password"
    return password == "plum-Kettle7"  # want "password"


PASSWORD_FIELD = "user_pass1"
PASSWORD = "password"
RESET_PASSWORD = "reset-password"
password = ""
password = "<your password>"
password = "${DB_PASSWORD}"
password = "********"
password = os.environ["DB_PASSWORD"]
labels = {"password": "Enter your password"}
token = "LPAREN"


def dsn_case() -> None:
    psycopg2.connect("host=a user=b password=Xy7!kkq2")  # want "in the code"


URL = "postgresql://app:Xy7kkq2zz@db/app"  # want "in the code"


def auth_case() -> None:
    requests.get("u", auth=("admin", "Xy7!kkq2"), timeout=1)  # want "in the code"


class SelfCase:
    def __init__(self) -> None:
        self.db_pass = "Xy7!kkq2"  # want "in the code"


ADMIN_PASSWORD = "correct horse battery staple"  # want advice "in the code"


ADMIN_PASSWORD: str = "$ecr3t{Xy7(kk"  # want "in the code"


P = os.getenv("DB_PASSWORD") or "Xy7!kkq2"  # want "in the code"


SIGNING_KEY = b"Xy7!kkq2zzzz"  # want "in the code"


TOKEN = "a8f3k2l9x0q7w5e1r4t6"  # want "in the code"


def compare_case(p: str) -> bool:
    return hmac.compare_digest(password, "Xy7!kkq2")  # want "in the code"


class F(Enum):
    PASSWORD = "password"
    API_KEY = "x-api-key"
    ACCESS_TOKEN = "access_token"
LABELS = {"password": "Password", "new_password": "Passwort"}
PASSWORD_PROMPT = "Password: "
MIN_PASSWORD = "8"


def quiet_cases(d: dict[str, str]) -> dict[str, str]:
    password = getpass.getpass("Password: ")
    return {**d, "password": "[redacted]", "secret": "hidden", "api_key": "REDACTED"}

SECRET_KEY = "wowdonotusethis7Kq2securitykey"  # want advice "written in the code"

LIMITS = {"change_password": "1/m/user"}
