const fs = require("fs");
const path = require("path");

app.get("/file", (req, res) => {
  fs.readFileSync(path.join("files", req.query.name)); // want "outside its folder"
  fs.readFileSync(path.join("files", path.basename(req.query.name)));
  res.sendFile(req.params.name, { root: "files" });
});
