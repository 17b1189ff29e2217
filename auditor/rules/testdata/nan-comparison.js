const a = value === NaN; // want "NaN"
const b = Number.isNaN(value);

let pointer = NaN;
function press(id) {
  if (pointer !== id) pointer = id;
}
