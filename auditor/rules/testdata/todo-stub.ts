export function tax(order: Order): number {
  // TODO: look up the rate // want "in place of"
  return 0;
}

export function titles(todos: Todo[]): string[] {
  // TODO: sort by date once the index exists
  return todos.map((todo) => todo.title);
}
