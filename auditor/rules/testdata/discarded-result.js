function clean(name, view) {
  name.trim(); // want advice "discarded"
  name === "a"; // want "discarded"
  new Error("bad"); // want "never thrown"
  location.replace("/home");
  view.filter(isShown);
  try { name.trim(); } catch { stop(); }
}

for (let node = first; node.type === "If"; node = node.alternate) show(node);
