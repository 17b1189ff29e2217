import os
from pathlib import Path

from flask import request, send_file
from werkzeug.utils import secure_filename

UPLOADS = Path("/srv/uploads")


def download():
    name = request.args["name"]
    return send_file(os.path.join("files", name))  # want "outside its folder"


@app.get("/files/{name:path}")
def read(name: str):
    return (UPLOADS / name).read_text()  # want "outside its folder"


def save_upload(filename: str, data: bytes):
    with open(os.path.join(UPLOADS, filename), "wb") as out:  # want advice "outside its folder"
        out.write(data)


def cleaned():
    name = secure_filename(request.args["name"])
    return open(os.path.join("files", name))


def confined():
    path = (UPLOADS / request.args["name"]).resolve()
    if not path.is_relative_to(UPLOADS):
        raise ValueError(path)
    return path.read_text()


@app.get("/reports/{number}")
def report(number: int):
    return open(f"reports/{number}.txt")


def ordinary(folder, name):
    return open(os.path.join(folder, name))


@mcp.tool()
def read_any(name: str) -> str:
    return open(name).read()  # want advice "can name any file"


@mcp.resource("notes://{name}")
def read_note(name: str) -> str:
    return open(f"/srv/notes/{name}").read()  # want "outside its folder"


@mcp.tool
def read_prefixed(name: str) -> str:
    if name.startswith("/srv/notes/"):
        return open(name).read()  # want advice "can name any file"


@mcp.tool()
def read_confined(name: str) -> str:
    if os.path.realpath(name).startswith("/srv/notes/"):
        return open(name).read()


class Workspace:
    METHOD = "tools/call"

    def full_path(self, relative: str) -> str:
        joined = os.path.join(self.folder, relative)
        return joined

    def plain_path(self, relative: str) -> str:
        return os.path.join(self.folder, os.path.basename(relative))

    def read(self, name: str) -> str:
        return open(self.full_path(name)).read()  # want advice "outside its folder"

    def read_plain(self, name: str) -> str:
        return open(self.plain_path(name)).read()
