function stuck(limit) {
  let index = 0;
  while (index < limit) { // want "index"
    show(index);
  }
  while (index < limit) {
    show(index++);
  }
}

function skipsTheStep(items) {
  let index = 0;
  while (index < items.length) {
    if (!items[index]) continue; // want "index as it was"
    index++;
  }
  while (index < items.length) {
    if (!items[index++]) continue;
  }
}
