// Loads one file, evaluates calls among its names, and writes a line of JSON for each to descriptor 3.
// The file ends with a line that hands its names to globalThis.auditgateNames.
"use strict";

const { readFileSync, writeSync } = require("node:fs");
const { resolve } = require("node:path");
const { pathToFileURL } = require("node:url");
const { inspect, isDeepStrictEqual } = require("node:util");

const MAX_ITEMS = 20_000, MAX_DEPTH = 30, MAX_TEXT = 100_000;
const CUT = { kind: "cut" };
const DENIED = /^(E[A-Z_]+|.*MODULE_NOT_FOUND|ERR_REQUIRE_\w+|ERR_UNKNOWN_\w+|ERR_PACKAGE_\w+|ERR_UNSUPPORTED_\w+)$/;
const BROWSER = /^(window|document|navigator|localStorage|sessionStorage|location|React|Deno|Bun) is not defined/;
const AsyncFunction = (async () => {}).constructor;
const { stringify } = JSON;

/** @typedef {{kind: string, text?: string, items?: Value[], note?: string}} Value */
/**
 * @typedef {{code: string, against: string, discard: boolean, scope: number, declares?: string[]}} Step
 */

/** @type {{path: string, module: string, calls: Step[]}} */
const job = JSON.parse(readFileSync(0, "utf8"));
let printed = "";
let itemsLeft = 0;

/** @param {object} reply */
function send(reply) {
  let data = Buffer.from(stringify({ ...reply, printed }) + "\n");
  while (data.length > 0) {
    try {
      data = data.subarray(writeSync(3, data));
    } catch (error) {
      if (error.code !== "EAGAIN") throw error;
    }
  }
}

/** @param {Iterable<unknown>} values @param {number} depth @returns {Value[]} */
function encodeAll(values, depth) {
  const items = [];
  for (const item of values) {
    if (itemsLeft <= 0) return [...items, CUT];
    items.push(encode(item, depth + 1));
  }
  return items;
}

/** @param {any} value @param {number} depth @returns {Value} */
function encode(value, depth = 0) {
  itemsLeft = depth === 0 ? MAX_ITEMS : itemsLeft - 1;
  if (value === null || value === undefined) return { kind: "null", note: value === null ? "" : "undefined" };
  switch (typeof value) {
    case "boolean":
      return { kind: "bool", text: String(value) };
    case "number":
      return { kind: "number", text: String(value).replace("Infinity", "inf").replace("NaN", "nan") };
    case "bigint":
      return { kind: "number", text: String(value), note: "bigint" };
    case "string":
      return value.length < MAX_TEXT ? { kind: "string", text: value } : CUT;
  }
  if (depth > MAX_DEPTH) return CUT;
  if (Array.isArray(value)) return { kind: "list", items: encodeAll(value, depth) };
  if (value instanceof Set) return { kind: "set", items: encodeAll(value, depth) };
  if (value instanceof Map) return { kind: "map", items: encodeAll([...value].flat(), depth) };
  if (value[Symbol.iterator] && (value.next || ArrayBuffer.isView(value))) {
    return { kind: "list", items: encodeAll(value, depth), note: "iterator" };
  }
  const items = encodeAll(Object.entries(value).filter(([, item]) => item !== undefined).flat(), depth);
  if (typeof value === "object" && [Object.prototype, null].includes(Object.getPrototypeOf(value))) {
    return { kind: "map", items };
  }
  return { kind: "object", note: value.constructor?.name ?? "", text: inspect(value).slice(0, MAX_TEXT), items };
}

/** @param {any} error @returns {object} */
function failure(error) {
  if (!(error instanceof Error)) return { ended: "raised", errors: ["Error"], message: inspect(error).slice(0, 2000) };
  const errors = [error.name];
  for (let type = Object.getPrototypeOf(error); type; type = Object.getPrototypeOf(type)) {
    errors.push(type.constructor.name);
  }
  const frames = String(error.stack).split("\n")
    .filter((frame) => /^\s+at /.test(frame) && !frame.includes(__filename));
  const own = frames.find((frame) => frame.includes(resolve(job.path) + ":"));
  const inside = frames.some((frame) => frame.includes(process.cwd()));
  const causes = [error, error.cause, error.cause?.cause];
  let ended = "raised";
  if (causes.some((cause) => DENIED.test(cause?.code) && (cause.syscall || cause.code.includes("_")))) ended = "denied";
  else if (!globalThis.auditgateNames && frames[0] !== own) ended = "denied"; // another module that wants settings
  else if (BROWSER.test(error.message)) ended = "denied";
  else if (!inside && (error instanceof ReferenceError || error instanceof SyntaxError)) ended = "unfit";
  else if (!inside && error instanceof TypeError) ended = "misfit";
  const message = String(error.message).split("\nRequire stack")[0].slice(0, 2000);
  return { ended, errors, message, line: Number(own?.match(/:(\d+):\d+\)?$/)?.[1] ?? 0) };
}

/** @param {string} code @param {object} scope @returns {Promise<unknown>} */
async function evaluate(code, scope) {
  const value = await new AsyncFunction("auditgateScope", `with (auditgateScope) return (${code}\n)`)(scope);
  if (!value?.[Symbol.asyncIterator]) return value;
  const drawn = [];
  for await (const item of value) if (drawn.push(item) > MAX_ITEMS) break;
  return drawn;
}

/** @param {Step} step @param {Record<string, unknown>} scope @returns {Promise<object>} */
async function call(step, scope) {
  for (const name of step.declares ?? []) Object.defineProperty(scope, name, { writable: true, configurable: true });
  const value = await evaluate(step.code, scope);
  const reply = { ended: "returned", value: step.discard ? undefined : encode(value) };
  if (!step.against) return reply;
  try {
    const other = await evaluate(step.against, scope);
    return { ...reply, against: encode(other), equal: isDeepStrictEqual(value, other) };
  } catch (error) {
    return { ...failure(error), ended: "unfit" };
  }
}

/** @param {() => Promise<object>} work @returns {Promise<boolean>} */
async function attempt(work) {
  printed = "";
  // An error in a callback would otherwise end the process.
  const thrown = new Promise((_, reject) => {
    process.removeAllListeners("uncaughtException").on("uncaughtException", reject);
  });
  const reply = await Promise.race([work(), thrown]).catch(failure);
  send(reply);
  return reply.ended === "returned";
}

async function main() {
  process.setSourceMapsEnabled?.(true);
  process.on("unhandledRejection", () => {});
  process.stdout.write = (text, ...rest) => {
    printed = (printed + text).slice(0, MAX_TEXT);
    rest.find((argument) => typeof argument === "function")?.();
    return true;
  };
  const loaded = await attempt(async () => {
    const file = resolve(job.module);
    await (file.endsWith(".mjs") ? import(pathToFileURL(file)) : require(file));
    return { ended: globalThis.auditgateNames ? "returned" : "denied", message: "it returns before its end" };
  });
  let scope, number;
  for (const step of loaded ? job.calls : []) {
    if (step.scope !== number) {
      number = step.scope;
      scope = Object.create(globalThis.auditgateNames);
    }
    await attempt(() => call(step, scope));
  }
  process.exit(0);
}

main();
