export function lost(): number {
  try {
    return run<number>();
  } catch (error: unknown) {
    throw error;
  } finally {
    return 1; // want "discards"
  }
}
