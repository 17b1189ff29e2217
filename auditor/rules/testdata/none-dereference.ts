export function label(user: User | undefined): string {
  if (user === undefined) {
    return `no user ${user.id}`; // want "user is undefined here"
  }
  return user.name;
}

export function quiet(key: string): string {
  let user: User | undefined;
  if (key) {
    user = load(key);
  }
  let copy: typeof user.name;
  return user!.name ?? copy;
}

function setThroughACast(user: User | null): string {
  if (user === null) {
    (user as unknown) = {};
  }
  return user.name;
}
