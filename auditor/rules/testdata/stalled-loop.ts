export function walk(rows: number[], size: number) {
  for (let i = 0; i < rows.length; i + 1) use(rows[i]); // want "as it was"
  for (let i = 0; i < size; i = i++) use(i); // want "as it was"
  for (let i = 0; i < size; i *= 2) use(i); // want "as it was"
  for (let i = 0; i < size; i--) use(i); // want "away"
  for (let i = rows.length - 1; i >= 0; i++) use(i); // want "away"
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < size; i++) use(j); // want "changes j"
  }
  for (let i = 1; i < size; i *= 2) use(i);
  for (let i = 0; i < size; ) i += use(i);
  for (let i = 0; i < size; ) use(i++);
  for (let i = 0; i < size; ) [i] = use(i);
  for (let i = 0; i < rows.length; ) rows.pop();
  for (let i = 0, j = 9; i < j; j--) use(i);
  for (let i = 0, j = 9; i < 9; i++, j--) use(j);
  for (let i = 9; i > 0; i += -1) use(i);
  for (let i = 0; i >= 0; i++) if (use(i)) break;
}
