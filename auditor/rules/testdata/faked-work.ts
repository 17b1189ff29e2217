export function save(order: Order) { // want "made-up"
  // Simulate the API
  return new Promise((resolve) => setTimeout(() => resolve({ success: true }), 500));
}

app.post("/pay", async (req, res) => { // want "made-up"
  await sleep(200); // in a real app, call the bank
  res.status(200).json({ status: "paid" });
});

export async function press(button: Button) {
  // simulate a long press
  await sleep(500);
  button.pressed = true;
  return true;
}

export async function mockSave(order: Order) {
  await sleep(500); // simulate the API
  return { ok: true };
}
