import { open } from "node:fs/promises";

export async function never(path) {
  const file = await open(path); // want "never closed"
  return await file.readFile();
}

export async function early(path) {
  const file = await open(path); // want "return at line 10"
  if (path === "") return null;
  await file.close();
}

export async function quiet(path) {
  const streamed = await open(path);
  streamed.createReadStream().pipe(process.stdout);
  const file = await open(path);
  try {
    return await file.readFile();
  } finally {
    await file.close();
  }
}
