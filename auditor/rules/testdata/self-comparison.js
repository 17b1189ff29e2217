const a = user.id === user.id; // want "itself"
const b = value !== value;
const isNumber = value >= value || +value === +value || !(point.x === point.x);
const isPair = items[at++] === items[at++];
const ordered = point.x <= point.x; // want "itself"
