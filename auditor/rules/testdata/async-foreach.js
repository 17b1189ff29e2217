async function saveAll(items) {
  items.forEach(async (item) => { await save(item); }); // want "forEach"
  const kept = items.filter(async (item) => await valid(item)); // want "filter"
  await Promise.all(items.map(async (item) => save(item)));
  items.forEach((item) => show(item));
}

const users = await ids.map(async (id) => load(id)); // want "nothing waits"
const loaded = await Promise.all(ids.map(async (id) => load(id)));
