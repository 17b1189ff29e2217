const grid = new Array(3).fill(new Array(3).fill(0)); // want "same object"
grid[0][0] = 1;
const buckets = Array(4).fill([]); // want "same object"
buckets[1].push(1);
const rows = Array(3).fill([]);
rows[0] = [1];
const zeros = Array(3).fill(0);
zeros[0]++;
