export function version(tag: string, users: User[]): unknown[] {
  const major: string = tag.match(/v(\d+)/)[1]; // want "null"
  const minor = tag.match(/\.(\d+)/)?.[1];
  const sure = users.find((user: User) => user.admin)!.name;
  return [major, minor, sure];
}
