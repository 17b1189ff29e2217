function prune(items, seen) {
  for (const item of items) {
    items.splice(items.indexOf(item), 1); // want "items"
  }
  for (const item of [...items]) {
    items.splice(items.indexOf(item), 1);
  }
  for (const item of seen) {
    seen.delete(item);
  }
}

function indexed(todos, lines) {
  todos.forEach((todo, index) => {
    if (todo.done) todos.splice(index, 1); // want advice "todos"
  });
  todos.forEach((todo, index) => todos.splice(index, 1, tidy(todo)));
  for (let i = 0; i < lines.length; i++) {
    if (!lines[i]) lines.splice(i, 1); // want advice "lines"
  }
  for (let i = 0; i < lines.length; i++) {
    if (!lines[i]) lines.splice(i--, 1);
  }
  for (let i = lines.length - 1; i >= 0; i--) {
    if (!lines[i]) lines.splice(i, 1);
  }
  for (let i = 0; i < lines.length; i++) {
    if (!lines[i]) {
      lines.splice(i, 1);
      break;
    }
  }
}
