export async function forever<T>(load: () => Promise<T>): Promise<T> {
  while (true) { // want "no limit"
    try {
      return await load();
    } catch (error: unknown) {
      await sleep(1000);
    }
  }
}

export async function waitDone(status: () => Promise<string>): Promise<void> {
  while ((await status()) !== "done") { // want "no limit"
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
}
