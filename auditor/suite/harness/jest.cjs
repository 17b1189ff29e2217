// A reporter for Jest.
const { tell, tellFailure } = require("./tell.cjs");

module.exports = class Reporter {
  /** @param {{path: string}} test */
  onTestStart(test) {
    tell("start", test.path);
  }

  onTestCaseResult() {
    tell("beat");
  }

  /**
   * @param {{path: string}} test
   * @param {{testResults: any[], testExecError?: object, failureMessage?: string}} result
   */
  onTestResult(test, result) {
    for (const { ancestorTitles, title, status, failureMessages } of result.testResults) {
      const titles = [...ancestorTitles, title];
      if (status === "failed") {
        tellFailure(test.path, titles, failureMessages[0] ?? "");
      } else {
        tell(status === "passed" ? "pass" : "skip", test.path, titles);
      }
    }
    if (result.testExecError) {
      tellFailure(test.path, [], (result.failureMessage ?? "").replace(/^.*Test suite failed to run\s*/, ""));
    }
    tell("end", test.path);
  }

  onRunComplete() {
    tell("done");
  }
};
