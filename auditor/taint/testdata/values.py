import base64
import configparser
import html
import io
import json
import os
import urllib.parse
from dataclasses import dataclass

from flask import Flask, request

app = Flask(__name__)
STRICT = True


def remove(name):
    os.remove("files/" + name)  # want "path-traversal"


@app.route("/branches")
def branches():
    asked = request.form.get("name")
    if not asked:
        asked = ""
    size = 12
    os.remove("a/" + ("fixed" if 3 * size + 5 > 40 else asked))
    os.remove("a/" + ("fixed" if 3 * size - 5 > 40 else asked))  # want "path-traversal"
    if STRICT and size % 2 == 0:
        name = "fixed"
    else:
        name = asked
    os.remove("a/" + name)
    motto = "keep it simple"
    os.remove("a/" + (asked if "simple" not in motto else "fixed"))
    os.remove("a/" + (asked if "simple" in motto else "fixed"))  # want "path-traversal"


@app.route("/match")
def matched():
    asked = request.headers.get("name")
    modes = "xyz"
    match modes[1]:
        case "x":
            first = asked
        case "y" | "w":
            first = "fixed"
        case _:
            first = asked
    os.remove("a/" + first)
    match modes[-1]:
        case "x":
            second = "fixed"
        case "w" | "z":
            second = asked
        case _:
            second = "fixed"
    os.remove("a/" + second)  # want "path-traversal"


@app.route("/lists")
def lists():
    names = []
    names.append("one")
    names.append(request.args.getlist("name")[0])
    names.append("three")
    names.pop(0)
    os.remove("a/" + names[1])
    os.remove("a/" + names[0])  # want "path-traversal"
    names.insert(0, "zero")
    os.remove("a/" + names[0])
    first, *others = names
    os.remove("a/" + first)
    del names[1]
    os.remove("a/" + names[1])


@app.route("/maps")
def maps():
    table = {}
    table["mine"] = "fixed"
    table["theirs"] = urllib.parse.unquote_plus(request.cookies.get("name", "none"))
    name = table["theirs"]
    name = table["mine"]
    os.remove("a/" + name)
    os.remove("a/" + table.get("theirs"))  # want "path-traversal"
    os.remove("a/{0[mine]}".format(table))
    os.remove("a/{0[theirs]}".format(table))  # want "path-traversal"
    os.remove("a/%(mine)s" % table)
    os.remove("a/" + {"mine": "fixed", **request.json}["mine"])  # want "path-traversal"
    settings = configparser.ConfigParser()
    settings.add_section("main")
    settings.set("main", "mine", "fixed")
    settings.set("main", "theirs", request.args["name"])
    os.remove("a/" + settings.get("main", "mine"))
    os.remove("a/" + settings.get("main", "theirs"))  # want "path-traversal"
    os.remove("a/" + settings["main"]["theirs"])  # want "path-traversal"


@app.route("/strings")
def strings():
    asked = request.query_string.decode("utf-8")
    start = asked.find("name=")
    asked = asked[start + len("name="):]
    padded = f"head{asked}tail"
    os.remove("a/" + padded[len("head"):len(padded) - 4])  # want "path-traversal"
    os.remove("a/" + padded[:4])
    os.remove("a/" + base64.b64decode(base64.b64encode(asked.encode())).decode())  # want "path-traversal"
    os.remove("a/" + base64.urlsafe_b64encode(asked.encode()).decode())
    os.remove("a/" + json.loads(json.dumps({"k": asked}))["k"])  # want "path-traversal"
    os.remove("a/" + html.escape(asked))  # want "path-traversal"
    text = ""
    copy = text
    text += asked
    copy += "fixed"
    os.remove("a/" + copy)
    buffer = io.StringIO()
    buffer.write("a/")
    buffer.write(asked)
    os.remove(buffer.getvalue())  # want "path-traversal"


@app.route("/fixed/route")
def fixed_route():
    os.remove("a/" + request.path.split("/")[1])


@app.route("/keys")
def keys():
    chosen = ""
    for name in request.form.keys():
        if "wanted" in request.form.getlist(name):
            chosen = name
            break
    os.remove("a/" + chosen)  # want "path-traversal"


@app.route("/rounds")
def rounds():
    earlier = later = "fixed"
    while more():
        os.remove("a/" + earlier)  # want "path-traversal"
        earlier = request.args["name"]
    try:
        later = request.args["name"]
        work()
        later = "fixed"
    except OSError:
        os.remove("b/" + later)  # want "path-traversal"


@dataclass
class Job:
    name: str
    folder: str = "jobs"


@app.route("/fields")
def fields():
    job = Job(request.args["name"])
    os.remove("a/" + job.folder)
    os.remove("a/" + job.name)  # want "path-traversal"
    remove("fixed")
    remove(name=request.args["other"])
    os.remove("a/" + (lambda text: "fixed")(job.name))
    os.remove("a/" + str(request.args.get("page", 1, type=int)))
    os.remove("a/" + transliterate(request.args["third"]))  # want advice "path-traversal"
    os.remove("a/" + Document.query.get(job.name).file)
