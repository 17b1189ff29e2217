export function stuck(limit: number): void {
  let index: number = 0;
  while (index < limit) { // want "index"
    show(index);
  }
  while (index < limit) {
    show(index++);
  }
}
