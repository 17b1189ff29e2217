export function pack(size: number): void {
  if (size > 1) {
    small<Box>();
  } else if (size > 1) { // want "earlier"
    large();
  } else if (size > 0) {
    tiny();
  }
}
