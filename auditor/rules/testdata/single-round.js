function has(items, wanted) {
  for (const item of items) { // want "second item"
    if (item === wanted) return true;
    return false;
  }
}
