"""Run test files with pytest or unittest, and report each result as a line of JSON on descriptor 3.

The job comes on standard input: "runner", "files", "only" (names by file, or null) and "hints".
"""

import importlib
import importlib.util
import json
import os
import sys
import traceback
import types

ORIGINAL_PROCESS = os.getpid()
ERROR_CHARACTERS = 4000


class Job:
    """What to run, and the channel for results."""

    def __init__(self) -> None:
        job = json.load(sys.stdin)
        self.runner, self.files, self.only, self.hints = job["runner"], job["files"], job["only"], job["hints"] or []
        # A copy that children do not inherit, and the functions as they are before any test patches them.
        self.channel, self.write, self.encode, self.process = os.dup(3), os.write, json.dumps, os.getpid
        os.close(3)

    def tell(self, event: str, file: str = "", name: str = "", **more: object) -> None:
        if self.process() == ORIGINAL_PROCESS:
            self.write(self.channel, (self.encode(dict(more, event=event, file=file, name=name)) + "\n").encode())

    def tell_failure(self, file: str, name: str, error: BaseException) -> None:
        frames = ["%s:%d" % (frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        text = "".join(traceback.format_exception_only(type(error), error))
        cause = error.__cause__ or error.__context__
        if cause is not None:
            text += "after " + "".join(traceback.format_exception_only(type(cause), cause))
        if len(text) > ERROR_CHARACTERS:  # cut between words, so that no half of a secret escapes its mask
            text = text[:ERROR_CHARACTERS].rpartition(" ")[0]
        asserted = isinstance(error, AssertionError) or type(error).__name__ == "Failed"
        self.tell("fail", file, name, error=text, trace="\n".join(frames[::-1][:200]), assertion=asserted)

    def wants(self, file: str, name: str) -> bool:
        return self.only is None or any(name == one or name.startswith(one + ".") for one in self.only.get(file, []))

    def rank(self, file: str, name: str, function: object) -> "tuple[int, int]":
        """Put first the tests that name or call what changed."""
        used = names_in(getattr(getattr(function, "__wrapped__", function), "__code__", None))
        title = name.partition("[")[0].lower().replace("_", "")
        for place, hint in enumerate(self.hints):
            named = len(hint) > 3 and hint.lower().replace("_", "") in title
            if named or hint in used:
                return 2 * place + (not (named and hint in used)), self.files.index(file)
        return 2 * len(self.hints), self.files.index(file)


def names_in(code: "types.CodeType | None") -> "set[str]":
    if not isinstance(code, types.CodeType):
        return set()
    return set(code.co_names).union(*map(names_in, code.co_consts))


def run_unittest(job: Job) -> None:
    import unittest

    def name_of(test: unittest.TestCase) -> str:
        return type(test).__name__ + "." + getattr(test, "_testMethodName", "")

    def cases(suite: unittest.TestSuite) -> "list[unittest.TestCase]":
        return [case for test in suite for case in (cases(test) if isinstance(test, unittest.TestSuite) else [test])]

    file_of, tests = {}, []
    for file in job.files:
        job.tell("start", file)
        try:
            module = import_file(file)
            loader = unittest.TestLoader()
            found = cases(loader.loadTestsFromModule(module))
        except unittest.SkipTest:
            continue
        except (Exception, SystemExit) as error:
            job.tell_failure(file, "", error)
            continue
        job.tell("pass", file)
        file_of[module.__name__] = file
        for test in found:
            name = name_of(test) if type(test).__module__ != "doctest" else test.id()
            if job.wants(file, name):
                file_of[id(test)] = file, name
                tests.append((job.rank(file, name, getattr(test, test._testMethodName, None)), test))
    tests = [test for _, test in sorted(tests, key=lambda pair: pair[0])]
    last = {file_of[id(test)][0]: id(test) for test in tests}

    class Result(unittest.TestResult):
        def startTest(self, test: unittest.TestCase) -> None:
            job.tell("start", *self.place(test))

        def stopTest(self, test: unittest.TestCase) -> None:
            file, name = self.place(test)
            job.tell("pass", file, name)  # an earlier result stands
            if last[file] == id(test):
                job.tell("end", file)

        def addError(self, test: unittest.TestCase, error: tuple) -> None:
            job.tell_failure(*self.place(test), error[1])

        addFailure = addError

        def addSubTest(self, test: unittest.TestCase, _part: object, error: "tuple | None") -> None:
            if error is not None:
                self.addError(test, error)

        def addSkip(self, test: unittest.TestCase, _reason: object) -> None:
            if not hasattr(test, "test_case"):  # one skipped part does not skip its test
                job.tell("skip", *self.place(test))

        addExpectedFailure = addSkip

        def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
            job.tell_failure(*self.place(test), AssertionError("the test is marked as failing, and passed"))

        def place(self, test: unittest.TestCase) -> "tuple[str, str]":
            if id(test) in file_of:
                return file_of[id(test)]
            owner = test.id().rpartition("(")[2].rstrip(")")  # as in "setUpClass (module.Class)"
            module, _, name = owner.rpartition(".")
            return (file_of[owner], "") if owner in file_of else (file_of.get(module, job.files[0]), name)

    unittest.TestSuite(tests).run(Result())


def import_file(file: str) -> types.ModuleType:
    folder, name = os.path.split(os.path.splitext(file)[0])
    with open(file, "rb") as source:
        relative = b"\nfrom ." in b"\n" + source.read()
    while os.path.exists(os.path.join(folder, "__init__.py")) or (relative and folder.startswith(os.getcwd() + os.sep)):
        folder, package = os.path.split(folder)
        name, relative = package + "." + name, False
    if folder not in sys.path:
        sys.path.insert(0, folder)
    if getattr(sys.modules.get(name), "__file__", file) != file:  # two folders have a file of this name
        del sys.modules[name]
        sys.path.insert(0, folder)
    return importlib.import_module(name)


def run_pytest(job: Job) -> None:
    import pytest

    def file_of(node: pytest.Item) -> str:
        return str(getattr(node, "path", None) or node.fspath)

    def name_of(item: pytest.Item) -> str:
        return item.nodeid.partition("::")[2].replace("::", ".")

    def is_left_out(path: object) -> "bool | None":
        path = str(path)
        if os.path.basename(path) == "__init__.py":
            return None
        return None if any(file == path or file.startswith(path + os.sep) for file in job.files) else True

    class Plugin:
        last = {}
        collected = False

        # No file is named on the command line, so the project's settings still say what a test is.
        if int(pytest.__version__.partition(".")[0]) >= 7:

            def pytest_ignore_collect(self, collection_path: object) -> "bool | None":
                return is_left_out(collection_path)

        else:

            def pytest_ignore_collect(self, path: object) -> "bool | None":
                return is_left_out(path)

        def pytest_collectstart(self, collector: pytest.Collector) -> None:
            if isinstance(collector, pytest.Module):
                job.tell("start", file_of(collector))

        def pytest_itemcollected(self, item: pytest.Item) -> None:
            if file_of(item) not in self.last:
                self.last[file_of(item)] = None
                job.tell("pass", file_of(item))

        def pytest_exception_interact(self, node: pytest.Item, call: object) -> None:
            error = call.excinfo.value
            if isinstance(node, pytest.Item):
                return
            for file in job.files:
                if file == file_of(node) or file.startswith(file_of(node) + os.sep):
                    job.tell_failure(file, "", error.__cause__ or error)

        @pytest.hookimpl(trylast=True)
        def pytest_collection_modifyitems(self, items: "list[pytest.Item]") -> None:
            items[:] = [one for one in items if file_of(one) in job.files and job.wants(file_of(one), name_of(one))]
            if job.hints:
                items.sort(key=lambda item: job.rank(file_of(item), name_of(item), getattr(item, "function", None)))
            self.last, self.collected = {file_of(item): item for item in items}, True

        @pytest.hookimpl(hookwrapper=True, tryfirst=True)
        def pytest_runtest_protocol(self, item: pytest.Item) -> object:
            job.tell("start", file_of(item), name_of(item))
            self.item, self.error, self.state = item, None, "pass"
            outcome = yield
            if outcome.excinfo is not None:  # pytest.exit, or an interrupt
                return
            if self.error is not None:
                job.tell_failure(file_of(item), name_of(item), self.error)
            else:
                job.tell(self.state, file_of(item), name_of(item))
            if self.last[file_of(item)] is item:
                job.tell("end", file_of(item))

        @pytest.hookimpl(hookwrapper=True, tryfirst=True)
        def pytest_runtest_makereport(self, call: object) -> object:
            yield
            self.raised = call.excinfo and call.excinfo.value

        def pytest_runtest_logreport(self, report: object) -> None:
            if report.outcome == "failed" and self.error is None:
                self.error = self.raised or AssertionError(str(report.longrepr))
                if type(self.error).__name__ == "FixtureLookupError":
                    self.error = LookupError("fixture %r not found" % self.error.argname)
            elif report.outcome == "skipped" and not hasattr(report, "context"):
                self.state = "skip"

    options = ["-q", "--tb=no", "--maxfail=0", "--continue-on-collection-errors", "-p", "no:randomly"]
    for plugin, option in (("pytest_cov", "--no-cov"), ("xdist", "-n0")):
        if importlib.util.find_spec(plugin):
            options.append(option)
    plugin = Plugin()
    status = pytest.main(options, plugins=[plugin])
    if not plugin.collected or status not in (0, 1, 5):  # passed, failed, or found no test
        sys.exit(int(status) or 1)


def main() -> None:
    job = Job()
    sys.path[0], sys.argv[1:] = os.getcwd(), []
    (run_pytest if job.runner == "pytest" else run_unittest)(job)
    job.tell("done")


if __name__ == "__main__":
    main()
