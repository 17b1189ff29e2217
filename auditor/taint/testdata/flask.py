import html
import pickle
import shlex
import subprocess
import xml.dom.minidom
import xml.sax
import xml.sax.handler

import ldap3
import yaml
from flask import Flask, Response, jsonify, make_response, render_template, request, send_from_directory, session
from ldap3.utils.conv import escape_filter_chars
from lxml import etree


def install(app):
    @app.route("/hello/<name>/<int:times>")
    def hello(name, times):
        if times > 3:
            return f"{times} times"
        return "Hello " + name, 200  # want "html-injection"

    @app.post("/replies")
    def replies():
        name = request.json["name"]
        make_response((f"Hello {name}", {"X-Name": "fixed"}))  # want "html-injection"
        make_response(("Hello", {"X-Name": name}))
        Response(name, mimetype="text/csv")
        Response(html.unescape(html.escape(name)))  # want "html-injection"
        Response(html.escape(name))
        Response(render_template("hello.html", name=name))
        send_from_directory("files", name)
        session["name"] = name  # want advice "input-in-session"
        if name:
            return jsonify(name=name)
        if name is None:
            return request.json
        return {"name": name}


def commands():
    host = request.args["host"]
    subprocess.run(["ping", host])
    subprocess.run(f"ping {shlex.quote(host)}", shell=True)
    subprocess.run(f"ping {html.escape(host)}", shell=True)  # want "command-injection"
    line = []
    if on_windows():
        line.append("cmd.exe")
        line.append("/c")
    else:
        line.append("sh")
        line.append("-c")
    line.append(f"echo {host}")
    subprocess.run(line)  # want "command-injection"


def queries(tree):
    name = request.values["name"]
    tree.xpath(f"//user[@name='{name}']")  # want "xpath-injection"
    tree.xpath("//user[@name=$name]", name=name)
    tree.xpath("//user[@name='" + name.replace("'", "&apos;") + "']")
    etree.XPath("".join(["//user[@name='", name, "']"]))  # want "xpath-injection"
    directory = ldap3.Connection("server")
    directory.search("o=shop", f"(uid={name})")  # want "ldap-injection"
    directory.search("o=shop", f"(uid={escape_filter_chars(name)})")


def documents():
    parser = xml.sax.make_parser()
    xml.dom.minidom.parseString(request.data, parser)
    parser.setFeature(xml.sax.handler.feature_external_ges, True)
    xml.dom.minidom.parseString(request.data, parser)  # want "xml-external-entities"
    xml.dom.minidom.parseString("<a/>", parser)
    etree.fromstring(request.data, etree.XMLParser(resolve_entities=False))
    pickle.loads(bytes.fromhex(request.cookies["cart"]))  # want "unsafe-deserialization"
    yaml.load(request.data, Loader=yaml.SafeLoader)
    fixed = "a: 1"
    yaml.load(fixed, Loader=yaml.Loader)
