// Writes globals.txt: the names that some common host gives every file.
//
//     npm install --prefix FOLDER globals typescript
//     node generate/globals.cjs FOLDER > globals.txt
"use strict";

const fs = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");

const installed = createRequire(path.resolve(process.argv[2], "package.json"));

const COMMON = [
  "amd", "browser", "builtin", "bunBuiltin", "commonjs", "denoBuiltin", "greasemonkey", "jquery", "node", "vue",
  "webextensions", "worker",
];
// These give everyday words, such as "context" and "page", to a few files. Their names are written after a "?".
const RARE = [
  "astro", "audioWorklet", "chai", "jasmine", "jest", "mocha", "paintWorklet", "protractor", "qunit", "react-native",
  "serviceworker", "sharedWorker", "vitest",
];
const UNLISTED = `artifacts contract ethers web3 hre cy Cypress page device waitFor driver actor inject Feature
  Scenario Before After fixture gc WebSocketPair HTMLRewriter EdgeRuntime awslambda Netlify Meteor Package Npm
  wx uni Page App Component Behavior getApp getCurrentPages ActiveXObject WScript Java Office figma acquireVsCodeApi
  regeneratorRuntime React`;

/**
 * @param {string[]} hosts
 * @returns {string[]} their globals
 */
function globalsOf(hosts) {
  return hosts.flatMap((host) => Object.keys(installed("globals")[host]));
}

// The grammar reads the first few of these keywords as names.
const names = new Set(["arguments", "bigint", "intrinsic", "const", "this", ...globalsOf(COMMON)]);
const library = path.dirname(installed.resolve("typescript"));
for (const file of fs.readdirSync(library).filter((name) => /^lib\..*d\.ts$/.test(name))) {
  const text = fs.readFileSync(path.join(library, file), "utf8");
  for (const match of text.matchAll(/^(?:declare )?(?:interface|type|var|function|namespace|class) ([\w$]+)/gm)) {
    names.add(match[1]);
  }
}
for (const name of [...globalsOf(RARE), ...UNLISTED.split(/\s+/)]) {
  names.add(names.has(name) ? name : `?${name}`);
}

let line = "";
for (const name of [...names].sort()) {
  if (line.length + name.length >= 120) {
    process.stdout.write(`${line}\n`);
    line = "";
  }
  line += line ? ` ${name}` : name;
}
process.stdout.write(`${line}\n`);
