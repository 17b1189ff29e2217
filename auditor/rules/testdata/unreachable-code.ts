export function hoisted(): Shape {
  return { sides: 3 };
  type Shape = { sides: number };
}

export function late(): never {
  throw new Error("no");
  cleanUp(); // want "never runs"
}
