function has(text: string, list: DOMTokenList, either: string | DOMTokenList): boolean {
  show(list.contains("a"), either.contains("a"));
  return text.contains("a"); // want advice "String has no contains"
}
