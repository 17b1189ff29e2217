function more(names: string[], extra: string[]): string[] {
  names.concat(extra); // want advice "discarded"
  names.push(...extra);
  return names;
}
