// What the JavaScript reporters share: each result is a line of JSON on descriptor 3.
const { writeSync } = require("node:fs");
const { stringify } = JSON;

const ERROR_CHARACTERS = 4000;

/**
 * @param {"start" | "pass" | "skip" | "fail" | "end" | "beat" | "done"} event
 * @param {string} [file]
 * @param {string[]} [titles] the test's own, after those of its groups
 * @param {object} [more]
 * @returns {void}
 */
function tell(event, file = "", titles = [], more = {}) {
  writeSync(3, stringify({ ...more, event, file, name: titles.join(" > ") }) + "\n");
}

/**
 * @param {string} file
 * @param {string[]} titles
 * @param {string} text the message, and then the stack
 * @returns {void}
 */
function tellFailure(file, titles, text) {
  const [message] = text.split(/\n\s+at /);
  // Cut between words, so that no half of a secret escapes its mask.
  const error = message.length > ERROR_CHARACTERS ? message.slice(0, ERROR_CHARACTERS).replace(/\S*$/, "") : message;
  const assertion = /^\W*(AssertionError|Error: .{0,12}expect\b|Error: Snapshot)/.test(message);
  tell("fail", file, titles, { error, trace: text.slice(message.length, message.length + 20000), assertion });
}

/**
 * @param {{name?: string, message?: string, stack?: string} | undefined} error
 * @returns {string}
 */
function describe(error) {
  const frames = /\n\s+at [^]*/.exec(error?.stack ?? "")?.[0] ?? "";
  const cause = error?.cause?.message ? `\nafter ${error.cause.message}` : "";
  return error?.message === undefined ? String(error) : `${error.name ?? "Error"}: ${error.message}${cause}${frames}`;
}

module.exports = { tell, tellFailure, describe };
