import { createHash } from "node:crypto";

export function store(password: string, content: Buffer): void {
  createHash("md5").update(password).digest("hex"); // want "password"
  createHash("sha256").update(content).digest("hex");
}
