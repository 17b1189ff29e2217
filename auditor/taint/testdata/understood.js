const express = require("express");
const fs = require("fs/promises");
const path = require("path");

const app = express();

class Store {
  constructor(folder) {
    this.folder = folder;
  }

  async load({ name, ...options }) {
    await fs.readFile(path.join(this.folder, options.version)); // want "path-traversal"
  }
}

const get = (url) => fetch(url); // want "request-forgery" "request-forgery"
const getPage = (url) => get(url);

app.get("/near", async (req, res) => res.json(await getPage(req.query.url)));
app.get("/near-too", async (req, res) => res.json(await get(req.query.url)));

app.post("/notes", async (req, res) => {
  const { title, order, name } = req.body;
  const errors = [];
  if (typeof title !== "string" || title.length > 80) errors.push("title");
  if (!["asc", "desc"].includes(order)) errors.push("order");
  if (errors.length) return res.status(400).json({ errors });
  logger.info(`note ${title}`);
  await pool.query(`SELECT a FROM t ORDER BY a ${order}`);
  await pool.query(`SELECT a FROM t WHERE b = '${title.trim().toLowerCase()}'`); // want "sql-injection"
  await new Store("notes").load({ name: "a", version: name });
  res.send(`<h1>${title}</h1>`); // want "html-injection"
  res.status(400).send(`No ${name}`); // want advice "html-injection"
});

app.get("/shelves", async (req, res) => {
  const { shelf, next } = req.query;
  const rows = await Shelf.findAll({ where: { shelf } });
  if (rows.length === 0) return res.sendStatus(404);
  await fs.readdir("shelves/" + shelf); // want advice "path-traversal"
  if (next[0] !== "/") return res.sendStatus(400);
  res.redirect(next); // want "open-redirect"
  if (next[1] !== "/") res.redirect(next);
});

app.get("/back", (req, res) => {
  res.cookie("return_to", "/");
  res.redirect(req.cookies.return_to); // want advice "open-redirect"
  res.redirect(req.cookies.theirs); // want "open-redirect"
  res.send(`<p>${req.headers["x-nonce"]}</p>`); // want advice "html-injection"
  res.send(`<p>${req.headers["user-agent"]}</p>`); // want "html-injection"
});

app.post("/forms", async (req, res) => {
  const pairs = Object.entries(req.body).filter(([, value]) => value !== undefined);
  const changes = pairs.map(([key], i) => `${key} = $${i + 1}`).join(", ");
  await pool.query(`UPDATE t SET ${changes}`, pairs.map(([, value]) => value)); // want "sql-injection"
  const job = { kind: "export", ...req.body };
  await fs.writeFile(`jobs/${job.name}.json`, JSON.stringify(job)); // want "path-traversal"
  for (const file of req.body.files ?? []) {
    await fs.unlink(path.join("files", file.name)); // want "path-traversal"
  }
  const ids = String(req.query.ids).split(",").map((id) => id.trim()).filter(Boolean);
  await pool.query(`DELETE FROM t WHERE id IN (${ids.join(",")})`); // want "sql-injection"
});

app.get("/shares/:shareId", ownsShare, async (req, res) => {
  await fs.readdir(`shares/${req.params.shareId}`); // want advice "path-traversal"
  await fs.readdir(`shares/${req.query.folder}`); // want "path-traversal"
  await pool.query(`SELECT a FROM t WHERE b = '${req.params.shareId}'`); // want "sql-injection"
});

app.get("/parts", (req, res) => {
  const connectionParts = new RegExp("(\\w+):(.*)");
  res.json(connectionParts.exec(req.query.connection));
});

app.post("/images", upload.single("image"), async (req, res) => {
  await fs.unlink(req.file.path);
  await fs.writeFile(path.join("images", req.file.originalname), ""); // want advice "path-traversal"
});
