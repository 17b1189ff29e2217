try {
  run();
} catch (error) {} // want "every error"

run().catch(() => {}); // want "every error"

try {
  run();
} catch {
  // The cache is optional.
}

try {
  run();
} catch (error) {
  report(error);
}

function settings() {
  try { return load(); } catch (error) { return null; } // want "dropped"
  try { return new URL(text); } catch { return null; }
}
