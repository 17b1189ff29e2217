// A reporter for node:test, in a process that runs one file.
const { tell, tellFailure, describe } = require("./tell.cjs");

/**
 * @param {AsyncIterable<{type: string, data: any}>} events
 * @returns {AsyncGenerator<string>}
 */
module.exports = async function* report(events) {
  const file = process.argv[1];
  const titles = [];
  for await (const { type, data } of events) {
    if (type === "test:start") {
      titles.splice(data.nesting, Infinity, data.name);
    } else if (type === "test:pass" || type === "test:fail") {
      const own = [...titles.slice(0, data.nesting), data.name];
      const error = data.details?.error;
      if (data.skip || data.todo) {
        tell("skip", file, own);
      } else if (type === "test:pass" || error?.failureType === "subtestsFailed") {
        tell(type === "test:pass" ? "pass" : "beat", file, own);
      } else {
        tellFailure(file, own, describe(error?.cause ?? error));
      }
    } else if (type === "test:diagnostic" && /^(Error|Warning): /.test(data.message)) {
      yield data.message + "\n";
    }
  }
  tell("end", file);
};
