async function allowed<T>(user: T): Promise<boolean> {
  return user !== null;
}

export async function handle(user: User): Promise<boolean> {
  if (allowed<User>(user)) run(); // want "awaited"
  if (await allowed(user)) run();
  return allowed(user);
}
