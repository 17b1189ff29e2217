function median(values: number[], names: string[]) {
  show([...values].sort()); // want "as text"
  show(names.sort(), values.sort((a, b) => a - b));
}
