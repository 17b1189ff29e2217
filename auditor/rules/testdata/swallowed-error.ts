try {
  run();
} catch (error: unknown) {} // want "every error"

try {
  run();
} catch (error: unknown) {
  report(error as Error);
}
