const names = [];
names.append("a"); // want advice "Array has no append"
JSON.loads("{}"); // want advice "JSON has no loads"
const seen = new Set();
show(seen.length); // want advice "Set has no length"
show(names.length, names.at(-1), seen.has(1), form.append("a"));
Array.prototype.last = function () {};
names.last();
