const cells: { seen: boolean }[] = Array(3).fill({ seen: false }); // want "same object"
cells[0].seen = true;
const blanks: string[][] = Array(3).fill([]);
show(blanks[0].length);
