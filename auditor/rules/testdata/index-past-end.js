function past(items) {
  items[items.length] = 1;
  for (let i = 0; i <= items.length; i++) {
    show(items[i]); // want advice "past the end"
  }
  for (let i = 0; i < items.length; i++) {
    show(items[i]);
  }
}

function ready(items, last) {
  for (let i = 0; i < items.length; i++) {
    show(items[i + 1]?.start, items[i + 1] ?? last);
  }
}
