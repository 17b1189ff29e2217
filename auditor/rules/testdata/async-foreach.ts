export async function saveAll(items: readonly Item[]): Promise<void> {
  items.forEach(async (item: Item): Promise<void> => { await save(item); }); // want "forEach"
  await Promise.all(items.map<Promise<void>>(async (item) => save(item)));
}
