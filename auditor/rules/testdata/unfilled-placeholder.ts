function load(id: string) {
  return fetch("/users/${id}"); // want "id is not filled in"
}
