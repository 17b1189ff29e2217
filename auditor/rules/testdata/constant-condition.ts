type Kind = "a" | "b";
export function known(kind: Kind, given?: string): string {
  if ((kind as string) === "a" || "b") run(); // want "always true"
  return given || "anonymous";
}
