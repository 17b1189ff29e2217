// A reporter for Vitest. Versions before 3 call only onCollected, onTaskUpdate and onFinished.
import shared from "./tell.cjs";

const { tell, tellFailure, describe } = shared;

/** @typedef {{name: string, filepath?: string, tasks?: Task[], result?: {state: string, errors?: any[]}}} Task */

/**
 * @param {string} file
 * @param {Task} task
 * @param {string[]} titles
 * @returns {void}
 */
function report(file, task, titles) {
  const error = task.result?.errors?.[0];
  if (task.result?.state === "fail" && error) {
    const message = error.diff ? `${error.message}\n${error.diff}` : error.message;
    tellFailure(file, titles, describe({ ...error, message }));
  } else if (!task.tasks) {
    tell(task.result?.state === "pass" ? "pass" : "skip", file, titles);
  }
  for (const part of task.tasks ?? []) {
    report(file, part, [...titles, part.name]);
  }
}

export default class Reporter {
  /** @type {Set<Task>} */
  running = new Set();
  /** @type {Set<Task>} */
  reported = new Set();

  /** @param {Task} file */
  end(file) {
    this.running.delete(file);
    if (!this.reported.has(file)) {
      this.reported.add(file);
      report(file.filepath, file, []);
      tell("end", file.filepath);
    }
  }

  /** @param {{moduleId: string}} module */
  onTestModuleQueued(module) {
    tell("start", module.moduleId);
  }

  /** @param {{task: Task}} module */
  onTestModuleEnd(module) {
    this.end(module.task);
  }

  onTestCaseResult() {
    tell("beat");
  }

  /** @param {{task: Task}[]} modules */
  onTestRunEnd(modules) {
    this.onFinished(modules.map((module) => module.task));
  }

  /** @param {Task[]} files */
  onCollected(files = []) {
    for (const file of files) {
      this.running.add(file);
      tell("start", file.filepath);
    }
  }

  onTaskUpdate() {
    tell("beat");
    for (const file of this.running) {
      if (["pass", "fail"].includes(file.result?.state)) {
        this.end(file);
      }
    }
  }

  /** @param {Task[]} files */
  onFinished(files = []) {
    files.forEach((file) => this.end(file));
    tell("done");
  }
}
