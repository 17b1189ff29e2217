app.get("/", (req: Request, res: Response) => {
  res.send(`<h1>Hello ${req.query.name as string}</h1>`); // want "markup"
});
