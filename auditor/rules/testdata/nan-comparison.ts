const a: boolean = (value as number) === NaN; // want "NaN"
const b: boolean = Number.isNaN(value);
