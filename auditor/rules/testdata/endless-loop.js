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

function movedByOthers(end, list, keep) {
  const day = new Date();
  while (day < end) addDay(day);
  const rows = list.children;
  while (keep < rows.length) list.removeChild(rows[keep]); // want advice "keep"
}
