const express = require("express");
const fs = require("node:fs");
const path = require("path");
const axios = require("axios");
const { exec, execFile } = require("child_process");
const ejs = require("ejs");

const app = express();
const ROOT = path.resolve("files");
const ENTITIES = { "<": "&lt;", ">": "&gt;", "&": "&amp;" };

const entities = (text) => String(text).replace(/[<>&]/g, (character) => ENTITIES[character]);

function isInside(file) {
  const relative = path.relative(ROOT, file);
  return !relative.startsWith("..") && !path.isAbsolute(relative);
}

app.get("/page", async (request, response) => {
  const { name, tags = [] } = request.query;
  response.send(`<p>${entities(name)}</p>`);
  response.send(`<p>${name.replace("<", "")}</p>`); // want "html-injection"
  response.status(404).send("No " + name); // want "html-injection"
  response.send(tags.map((tag) => `<li>${tag}</li>`).join("")); // want "html-injection"
  response.send(tags.map(entities).join(""));
  response.send({ name });
  response.json(name);
  response.send(request.body);
  response.send(ejs.render("<%= name %>", { name }));
  ejs.render("<p>" + name + "</p>"); // want "template-injection"
});

app.get("/files/:name", wrap(async (req, res) => {
  const file = path.join(ROOT, req.params.name);
  fs.readFile(file, (error, data) => res.end(data)); // want "path-traversal"
  res.sendFile(req.params.name, { root: ROOT });
  if (!isInside(file)) return res.sendStatus(403);
  await fs.promises.readFile(file);
}));

app.post("/branches", (req, res) => {
  let table = req.body.table;
  switch (table) {
    case "a":
    case "b":
      break;
    default:
      table = "a";
  }
  db.query(`SELECT * FROM ${table}`);
  const mode = 2;
  let name;
  switch (mode) {
    case 1:
      name = req.body.name;
      break;
    case 2:
      name = "fixed";
  }
  db.query(`SELECT * FROM ${name}`);
  const values = ["fixed", req.headers["x-name"]];
  db.query(`SELECT * FROM ${values[0]}`);
  values.shift();
  db.query({ text: `SELECT * FROM ${values[0]}` }); // want "sql-injection"
  if (["a", "b"].indexOf(req.body.column) === -1) res.sendStatus(400);
  db.query(`SELECT ${req.body.column} FROM t`); // want "sql-injection"
  if (!/^\d+$/.test(req.body.id)) return;
  db.query(`SELECT * FROM t WHERE id = ${req.body.id} LIMIT ${parseInt(req.body.limit, 10)}`);
  Object.keys(req.body).forEach((key) => {
    db.query(`UPDATE t SET ${key} = ?`, [req.body[key]]); // want "sql-injection"
  });
});

app.get("/out", (req, res) => {
  const { url, host } = req.query;
  axios({ url }); // want "request-forgery"
  axios.get("https://api.example/", { params: { url } });
  fetch(`https://api.example/?${new URLSearchParams({ url })}`);
  exec(`ping ${host}`); // want "command-injection"
  execFile("ping", [host]);
  res.redirect(302, req.get("X-Next")); // want "open-redirect"
  res.redirect(`/login?back=${encodeURIComponent(req.originalUrl)}`);
  const fixed = new URL("https://a.example/");
  fixed.pathname = url;
  fetch(fixed);
  fixed.hostname = host;
  fetch(fixed); // want "request-forgery"
  const target = new URL(url);
  if (target.hostname !== "a.example") throw new Error("no");
  fetch(target).then((reply) => reply.json());
});

require("http").createServer((req, res) => {
  let body = "";
  req.on("data", (chunk) => { body += chunk; });
  req.on("end", () => fs.unlinkSync("files/" + JSON.parse(body).name)); // want "path-traversal"
  const address = new URL(req.url, "http://localhost");
  res.end(`<p>${address.searchParams.get("name")}</p>`); // want "html-injection"
});
