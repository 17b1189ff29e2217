import os
import re
from pathlib import Path
from urllib.parse import urlparse

import requests
from flask import Flask, abort, redirect, request

app = Flask(__name__)
ROOT = Path("/srv/files")
HOSTS = {"a.example", "b.example"}
WORD = re.compile(r"^[a-z_]+$")


def is_local(target):
    parts = urlparse(target)
    return not parts.netloc and not parts.scheme


def require_word(text):
    if not WORD.match(text):
        raise ValueError(text)


def inside(name):
    path = os.path.realpath(os.path.join(ROOT, name))
    if os.path.commonpath([path, ROOT]) != ROOT:
        abort(404)
    return path


def entities(text):
    out = ""
    for character in text:
        if character.isalnum():
            out += character
        else:
            out += f"&#{ord(character)};"
    return out


@app.route("/paths")
def paths():
    name = request.args["name"]
    if "../" in name:
        return "no"
    open(f"/srv/files/{name}")
    open(os.path.join("/srv/files", name))  # want "path-traversal"
    path = (ROOT / request.args["other"]).resolve()
    if not str(path).startswith(str(ROOT)):
        return "no"
    path.read_text()
    unresolved = os.path.join("/srv/files", request.args["third"])
    if unresolved.startswith("/srv/files"):
        open(unresolved)  # want "path-traversal"
    open(inside(request.args["fourth"]))
    last = (ROOT / request.args["fifth"]).resolve()
    if ROOT in last.parents:
        last.unlink()
    (ROOT / Path(request.args["sixth"]).name).unlink()
    if (ROOT / request.args["seventh"]).exists():  # want advice "path-traversal"
        return "there"


@app.route("/upload")
def upload():
    file = request.files["file"]
    if file.filename.rsplit(".", 1)[1].lower() in {"png", "jpg"}:
        file.save(os.path.join("uploads", file.filename))  # want "path-traversal"


@app.route("/logged")
def only_logged():
    column = request.args["column"]
    if column not in ("a", "b"):
        print("odd column")
    db.execute(f"SELECT {column} FROM t")  # want "sql-injection"


@app.route("/sql")
def sql():
    first, second, third = request.args["a"], request.args["b"], request.args["c"]
    require_word(first)
    db.execute(f"SELECT {first} FROM t")
    if re.match(r"[a-z]+", second):
        db.execute(f"SELECT {second} FROM t")  # want "sql-injection"
    if re.fullmatch(r"[a-z]+", second):
        db.execute(f"SELECT {second} FROM t")
    doubled = third.replace("'", "''")
    db.execute(f"SELECT a FROM t WHERE b = '{doubled}'")
    db.execute(f"SELECT a FROM t WHERE b = {doubled}")  # want "sql-injection"
    if request.args["d"] in ("asc", "desc"):
        db.execute("SELECT a FROM t ORDER BY a " + request.args["d"])
        db.execute("SELECT a FROM t ORDER BY " + request.args["e"])  # want "sql-injection"
    db.execute("SELECT a FROM t ORDER BY " + re.sub(r"[^a-z]", "", third))
    changes = request.get_json()
    for key in changes:
        if key not in ("a", "b"):
            abort(400)
    db.execute("UPDATE t SET " + ", ".join(f"{key} = ?" for key in changes), list(changes.values()))
    db.execute("UPDATE t SET " + ", ".join(f"{k} = '{v}'" for k, v in changes.items()))  # want "sql-injection"


@app.route("/addresses")
def addresses():
    target = request.args["next"]
    if is_local(target):
        redirect(target)
    if target.startswith("/"):
        redirect(target)  # want "open-redirect"
    if target.startswith("/") and not target.startswith("//"):
        redirect(target)
    redirect("/search?q=" + target)
    requests.get(f"https://api.example/users/{target}")
    requests.get(f"https://{target}/users")  # want "request-forgery"
    requests.get(f"{os.environ['API']}/users/{target}")
    if target.startswith("https://a.example"):
        requests.get(target)  # want "request-forgery"
    if target.startswith("https://a.example/"):
        requests.get(target)
    parts = urlparse(target)
    if parts.netloc not in HOSTS or parts.scheme != "https":
        return "no"
    requests.get(target)
    return redirect(target)


@app.route("/code")
def code():
    text = request.args["text"]
    eval(text)  # want "code-injection"
    if not text.startswith("'") or not text.endswith("'") or "'" in text[1:-1]:
        return "no"
    eval(text)


@app.route("/markup")
def markup():
    name = request.args["name"]
    if name == "a":
        return "Hello " + entities(name + request.args["more"])
    if any(character in name for character in "<>&"):
        return "no"
    return "Hello " + name


@app.route("/themes/<name>")
def near_misses(name):
    open(f"themes/{name}")  # want advice "path-traversal"
    redirect(request.referrer)  # want advice "open-redirect"
    theme, found = request.args["theme"], False
    for group in load_groups():
        if theme in group:
            found = True
            break
    if found:
        open(f"themes/{theme}")
    subprocess.run("convert " + theme)
    zipfile.ZipFile(io.BytesIO(request.data))
    markupsafe.Markup(theme).unescape()
