export function schedule(handlers: Array<() => number>): void {
  for (var i: number = 0; i < 3; i++) {
    handlers.push((): number => i); // want "i"
  }
  for (let j: number = 0; j < 3; j++) {
    handlers.push((): number => j);
  }
}
