export async function forever<T>(load: () => Promise<T>): Promise<T> {
  while (true) { // want "no limit"
    try {
      return await load();
    } catch (error: unknown) {
      await sleep(1000);
    }
  }
}
