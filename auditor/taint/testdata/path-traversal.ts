import fs from "node:fs";

app.get("/file", (req: Request) => {
  fs.readFileSync(`files/${req.query.name as string}`); // want "outside its folder"
});
