const a: Point = { x: 1, "x": 2 } as const; // want "x"
interface Overloaded { x(): void; x(n: number): void }
