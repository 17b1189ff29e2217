function parse(text: string): number;
function parse(text: number): number;
function parse(text: unknown): number { return 1; }
class Store {
  put(key: string): void;
  put(key: unknown): void {}
  put(key: number): void {} // want "replaces the put"
}
