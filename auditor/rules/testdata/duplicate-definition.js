class Store {
  get(key) {}
  static get(key) {}
  get size() {}
  set size(n) {}
  get(key, fallback) {} // want "replaces the get"
}
function load() {}
load();
function load() {} // want "replaces the load"
