export function version(tag: string, users: User[]): unknown[] {
  const major: string = tag.match(/v(\d+)/)[1]; // want "null"
  const minor = tag.match(/\.(\d+)/)?.[1];
  const sure = users.find((user: User) => user.admin)!.name;
  return [major, minor, sure];
}

export function note(notes: Map<string, string[]>, known: Map<string, string[]>, key: string): void {
  notes.get(key).push("x"); // want "undefined"
  if (known.has(key)) known.get(key).push("x");
}
