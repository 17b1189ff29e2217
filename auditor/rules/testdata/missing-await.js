async function allowed() {
  return true;
}

async function handle() {
  if (allowed()) run(); // want "awaited"
  const name = allowed().name; // want "awaited"
  allowed(); // want advice "awaited"
  if (await allowed()) run();
  allowed().then(run);
  void allowed();
  return allowed();
}

handle();

import bcrypt from "bcrypt";
if (bcrypt.compare(password, hash)) enter(); // want "not awaited"
bcrypt.compare(password, hash, done);

import { readFile } from "node:fs/promises";
const settings = readFile("settings.json", "utf8"); // want "not awaited"
JSON.parse(settings);
