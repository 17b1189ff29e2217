// Writes node.txt: what Node's own modules offer, in any of the given builds of Node.
//
//     node generate/node.cjs PATH/TO/node18 PATH/TO/node20 ... > node.txt
"use strict";

const { execFileSync } = require("node:child_process");
const { builtinModules } = require("node:module");

// builtinModules leaves these out in some versions, or unless a flag is given.
const PREFIXED = [
  "bench", "bench/reporters", "dtls", "quic", "sea", "sqlite", "stream/iter", "test", "test/reporters", "vfs",
  "zlib/iter",
].map((name) => `node:${name}`);
// Other platforms have these, and Linux does not.
const ELSEWHERE = { fs: ["lchmod", "lchmodSync"] };

/**
 * @param {object} offered a module
 * @returns {string[]} the names of its properties, inherited ones included
 */
function namesOf(offered) {
  const names = [];
  for (let at = offered; at && at !== Object.prototype && at !== Function.prototype; at = Object.getPrototypeOf(at)) {
    names.push(...Object.getOwnPropertyNames(at));
  }
  return names;
}

/** @returns {Record<string, string[]>} the modules of the running Node; one that is behind a flag has no names */
function describe() {
  const modules = {};
  for (const name of [...builtinModules, ...PREFIXED]) {
    try {
      modules[name] = namesOf(require(name));
    } catch {
      modules[name] = [];
    }
  }
  return modules;
}

if (process.argv.length === 2) {
  process.stdout.write(JSON.stringify(describe()));
} else {
  const merged = structuredClone(ELSEWHERE);
  for (const node of process.argv.slice(2)) {
    for (const [name, names] of Object.entries(JSON.parse(execFileSync(node, ["--no-warnings", __filename])))) {
      merged[name] = [...new Set([...(merged[name] ?? []), ...names])];
    }
  }
  for (const name of Object.keys(merged).sort()) {
    process.stdout.write([name, ...merged[name].sort()].join(" ") + "\n");
  }
}
