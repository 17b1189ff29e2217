import collections
import functools
import json
import os
import sqlite3
from dataclasses import dataclass
from urllib.parse import urljoin, urlparse

import requests
from flask import Flask, abort, make_response, redirect, request, send_file

app = Flask(__name__)
Page = collections.namedtuple("Page", ["folder", "name"])


class Statement:
    def __init__(self, order):
        self.order = order

    def __str__(self):
        return "SELECT a FROM t ORDER BY " + self.order


@dataclass
class Job:
    name: str
    owner: str


def joined(folder, name):
    return folder + "/" + name


@app.route("/weak")
def checks_known_to_be_weak():
    name = request.args["name"].strip()
    if not isinstance(name, str) or len(name) > 80 or not name.lower().endswith((".txt", ".md")):
        abort(400)
    if name.startswith(".") or os.path.splitext(name)[1] not in (".txt", ".md") or not os.path.isfile("a"):
        abort(400)
    if name[-4:] != ".txt":
        abort(400)
    send_file("notes/" + name)  # want "path-traversal"
    url = request.args["url"]
    if urlparse(url).scheme not in ("http", "https") or "localhost" in url:
        abort(400)
    requests.get(urljoin(url, "/health"))  # want "request-forgery"
    if Account.query.filter_by(name=name).first():
        return "taken"
    db.execute(f"INSERT INTO accounts VALUES ('{name}')")  # want "sql-injection"


@app.route("/unread")
def checks_that_were_not_read():
    first, second, third, fourth = (request.args[key] for key in "abcd")
    if magic.kind(first).label != "note":
        abort(400)
    open("notes/" + first)  # want advice "path-traversal"
    if not Target.query.filter_by(address=second).first():
        abort(400)
    redirect(second)  # want advice "open-redirect"
    if not third.split("/")[0].isdigit():
        abort(400)
    redirect(third)  # want advice "open-redirect"
    if magic.kind(fourth) == "odd":
        print("odd")
    open("notes/" + fourth)  # want "path-traversal"


@app.route("/settings")
def checks_that_can_be_turned_off():
    first, second, third = request.args["a"], request.args["b"], request.args["c"]
    if not app.config["DEBUG"] and first not in ("/a", "/b"):
        abort(400)
    redirect(first)  # want advice "open-redirect"
    if os.environ.get("STRICT"):
        if not second.isalnum():
            abort(400)
    open("notes/" + second)  # want advice "path-traversal"
    if request.method == "POST" and not third.isalnum():
        abort(400)
    open("notes/" + third)  # want "path-traversal"


@app.route("/flags")
def flags():
    first, second, third = request.args["a"], request.args["b"], request.args["c"]
    is_fine, problem, problems = True, None, []
    if not first.isalnum():
        is_fine = False
    if not second.isalnum():
        problem = f"{second} is odd"
    if not third.isalnum():
        problems.append("odd")
    if not request.args["d"]:
        problems.append("no d")
    open("notes/" + third)  # want "path-traversal"
    if not is_fine or problem or len(problems) > 0:
        abort(400)
    open("notes/" + first + second + third)
    open("notes/" + request.args["d"])  # want "path-traversal"


@app.route("/ways")
def ways():
    name = request.args["name"]
    open(Page("notes", name).folder)
    open(Page("notes", name=name).name)  # want "path-traversal"
    open(functools.partial(joined, "notes")(name))  # want "path-traversal"
    open(json.loads(json.dumps({"a": "fixed", "b": name}))["a"])
    open(dict(zip("ab", ("fixed", name)))["b"])  # want "path-traversal"
    open(name if 1 < 5 < 3 or 5 & 2 or max(1, 2) == 1 else "fixed")
    db.execute(str(Statement(name)))  # want "sql-injection"
    open(f"notes/{Job(request.args['job'], 'a')}")  # want advice "path-traversal"
    open(request.files["file"].describe())  # want advice "path-traversal"
    open(request.values[uploads.path_field()])  # want advice "path-traversal"
    return "", 302, {"Location": name}  # want "open-redirect"


@app.route("/feeds/<tag>/<short_id:shelf>")
def reply_of_another_type(tag, shelf):
    if tag == "old":
        return f"No {shelf}", 404  # want advice "html-injection"
    if tag not in feeds():
        return f"No {tag}", 404  # want "html-injection"
    reply = make_response(feeds()[tag])
    reply.headers["Content-Type"] = "application/rss+xml"
    return reply


@app.post("/services")
@admin_required
def for_owners():
    requests.get(request.form["address"])  # want advice "request-forgery"
    os.listdir(request.form["folder"])  # want advice "path-traversal"
    open("notes/" + request.form["name"])  # want "path-traversal"
    db.execute("SELECT a FROM t WHERE " + request.form["query"])  # want advice "sql-injection"
    db.execute("SELECT a FROM t ORDER BY " + request.form["order"])  # want "sql-injection"


@app.post("/connections")
def connects():
    requests.get(request.form["address"], auth=("", request.form["api_key"]))  # want advice "request-forgery"


def migrate():
    def rename(old):
        db.execute(f"UPDATE t SET kind = 'new' WHERE kind = '{old}'")  # want advice "sql-injection"

    rename("a")
    rename("b")


@app.route("/more")
def more_ways():
    name = request.args["name"]
    match ("fixed", name):
        case (first, second):
            open(first)
            open(second)  # want "path-traversal"
    open(name if "abc".find("z") >= 0 or abs(-3) != 3 or "12".isalpha() else {"a": "b"}.setdefault("a", name))
    flask.Response(status=302, headers={"Location": name})  # want "open-redirect"
    make_response(f"<p>{html.escape(name, quote=False)}</p>")
    return f"<a href='/find?q={html.escape(name, quote=False)}'>again</a>"  # want "html-injection"


@app.post("/options")
def under_keys_that_are_not_known():
    ours, theirs = {}, {}
    ours[options.current()] = request.form["a"]
    open(ours["folder"])  # want advice "path-traversal"
    for key, value in request.args.items():
        theirs[key] = value
    open(theirs["folder"])  # want "path-traversal"


class Note(BaseModel):
    title: Annotated[str, AfterValidator(names.is_plain)]
    folder: str


def is_ours(path):
    try:
        routes.resolve(path)
        return True
    except LookupError:
        return False


@app.get("/onward")
def tests_of_other_shapes():
    first, second = request.args["a"], request.args["b"]
    if is_ours(first) is False or not second.startswith("/") or second[1:2] in ("/", "\\"):
        abort(400)
    redirect(first)  # want advice "open-redirect"
    redirect(second)  # want advice "open-redirect"
    redirect("/" + request.args["d"].strip("/"))
    note = Note(**request.json)
    open("notes/" + note.title)  # want advice "path-traversal"
    open("notes/" + note.folder)  # want "path-traversal"


def columns():
    known = ["title", "added"] + [name for name in request.args.getlist("tag") if name.startswith("#")]
    if request.args["order"] in known:
        db.execute("SELECT a FROM t ORDER BY " + request.args["order"])  # want advice "sql-injection"
    return ["title", {"Location": request.args["place"]}]
