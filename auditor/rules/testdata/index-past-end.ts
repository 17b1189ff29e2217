export function past(items: string[]): void {
  for (let i: number = 0; i <= items.length; i++) {
    show(items[i]!); // want advice "past the end"
  }
  for (let i: number = 0; i < items.length; i++) {
    show(items[i]!);
  }
}
