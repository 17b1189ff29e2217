const a: boolean = (price as number) * 3 === 0.3; // want "rounding"
const b: boolean = ratio === 0.5;
