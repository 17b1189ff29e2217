function has(items: number[]): boolean {
  for (let i = 0; i < items.length; i++) { // want "second item"
    if (items[i] > 0) return true;
    else return false;
  }
  for (const item of items) if (item < 0) return true;
  return false;
}
