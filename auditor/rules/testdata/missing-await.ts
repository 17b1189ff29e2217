async function allowed<T>(user: T): Promise<boolean> {
  return user !== null;
}

export async function handle(user: User): Promise<boolean> {
  if (allowed<User>(user)) run(); // want "awaited"
  if (await allowed(user)) run();
  return allowed(user);
}

async function load(url: string, request: Request, reply: Reply) {
  const response = await fetch(url);
  const { total } = response.json(); // want "awaited"
  const body = request.json(); // want "awaited"
  use(body, body.items);
  const early = fetch(url); // want "awaited"
  use(early.status);
  fetch(url).then((r) => r.text().trim()); // want "awaited"
  fetch(url).then((r) => r.json());
  const later = response.json();
  later.catch(report);
  use((await later).items, reply.json().items);
  return response.json();
}

class Rows {
  async load(id: string) { return { id }; }
  async name(id: string) {
    show(this.load(id).id); // want "not awaited"
    try {
      return this.load(id); // want advice "catch never sees"
    } catch (error) {
      show(error);
    }
  }
}
