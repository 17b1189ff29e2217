app.get("/", (req, res) => {
  res.send(`<h1>Hello ${req.query.name}</h1>`); // want "markup"
  res.send(`<h1>Hello ${escapeHtml(req.query.name)}</h1>`);
  res.send({ name: req.query.name });
});
