import express from "express";
import { query } from "express-validator";
import { NextResponse } from "next/server";
import { readFileSync } from "node:fs";

const app = express();

app.get("/a", validate(manualSchema), (req, res) => {
  readFileSync("manuals/" + req.query.name); // want advice "path-traversal"
});

app.get("/b", validateToken, [query("year").isInt(), query("name").notEmpty()], (req, res) => {
  readFileSync("manuals/" + req.query.year); // want advice "path-traversal"
  readFileSync("manuals/" + req.query.name); // want "path-traversal"
});

app.get("/c", (req, res) => {
  const address = new URL(req.url, "http://local.invalid");
  res.send(`<a href="/d${address.search}">moved</a>`);
  res.send(`<p>${decodeURIComponent(address.search)}</p>`); // want "html-injection"
  res.vary("Accept").send(`<p>${address.searchParams.get("q")}</p>`); // want "html-injection"
  res.redirect("https://" + req.headers.host + "/"); // want advice "open-redirect"
  res.redirect("https://" + req.query.host + "/"); // want "open-redirect"
});

export function middleware(request) {
  NextResponse.rewrite(new URL("/about", request.url));
  return NextResponse.rewrite(request.nextUrl.searchParams.get("to")); // want "request-forgery"
}

server.registerResource("note", template, {}, async (uri, { name }) => {
  readFileSync("notes/" + name); // want "path-traversal"
});
