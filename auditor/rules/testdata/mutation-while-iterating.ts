export function prune<T>(items: T[]): void {
  for (const item of items) {
    items.splice(items.indexOf(item), 1); // want "items"
  }
  for (const item of [...items] as T[]) {
    items.splice(items.indexOf(item), 1);
  }
}
