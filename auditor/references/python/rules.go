package python

import "github.com/auditgate/auditgate/internal/audit"

var onlyPython = []audit.Language{audit.Python}

var awaitMismatch = audit.RuleInfo{
	Name: "await-mismatch", Stage: audit.StageProject, Category: audit.Concurrency, Severity: audit.High,
	Blocking: true, CWE: 252, Languages: onlyPython,
	Doc: audit.Doc{
		What: "Finds a call of another file's async function whose coroutine is dropped or used as its result, " +
			"and an await of a function that gives nothing to await.",
		Why:     "A coroutine that is not awaited never runs, and awaiting a plain value raises TypeError.",
		Example: "theme = read_settings(path).get('theme')  # read_settings is async",
		Instead: "theme = (await read_settings(path)).get('theme')",
	},
}

var abstractInstance = audit.RuleInfo{
	Name: "abstract-instance", Stage: audit.StageProject, Category: audit.Truthfulness, Severity: audit.High,
	Blocking: true, CWE: 440, Languages: onlyPython,
	Doc: audit.Doc{
		What:    "Finds a class that is built while one of its abstract methods is not implemented.",
		Why:     "The call raises TypeError whenever it runs.",
		Example: "class Disk(Store):  # Store declares save abstract\n    pass\n\n\nstore = Disk()",
		Instead: "class Disk(Store):\n    def save(self) -> None: ...\n\n\nstore = Disk()",
	},
}

var importCycle = audit.RuleInfo{
	Name: "import-cycle", Stage: audit.StageProject, Category: audit.Logic, Severity: audit.High,
	Blocking: true, CWE: 1047, Languages: onlyPython,
	Doc: audit.Doc{
		What: "Finds modules that import each other so that one is asked for a name before it has defined it. " +
			"It is advice where the cycle works if the right module is imported first.",
		Why:     "The import raises ImportError, so none of the modules loads.",
		Example: "from shop.orders import Order  # orders.py starts by importing Customer from this file",
		Instead: "if TYPE_CHECKING:\n    from shop.orders import Order",
	},
}

// Rules describes the rules that only Python has.
func Rules() []audit.RuleInfo { return []audit.RuleInfo{awaitMismatch, abstractInstance, importCycle} }
