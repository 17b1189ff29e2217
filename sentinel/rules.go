package sentinel

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language/languages"
)

var syntaxRule = audit.RuleInfo{
	Name: audit.RuleSyntax, Stage: audit.StageSentinel, Category: audit.Logic, Severity: audit.Critical, Blocking: true,
	Doc: audit.Doc{
		What:    "Finds code that its own compiler or interpreter would refuse.",
		Why:     "It cannot run, and nothing else about it can be checked with confidence.",
		Example: "if ready\n    start()",
		Instead: "if ready:\n    start()",
	},
}

var dynamicCodeRule = audit.RuleInfo{
	Name:      audit.RuleDynamicCode,
	Stage:     audit.StageSentinel,
	Category:  audit.Security,
	Severity:  audit.Critical,
	Blocking:  true,
	Languages: []audit.Language{audit.Python, audit.JavaScript, audit.TypeScript, audit.TSX, audit.Shell},
	CWE:       95,
	Doc: audit.Doc{
		What: "Finds text that is run as code: eval, exec and their relatives under any alias, " +
			"and downloads fed to an interpreter.",
		Why:     "Whoever controls the text controls the program, and no review can see what will run.",
		Example: "value = eval(text)",
		Instead: "import ast\nvalue = ast.literal_eval(text)",
	},
}

var processRule = audit.RuleInfo{
	Name:      audit.RuleProcess,
	Stage:     audit.StageSentinel,
	Category:  audit.Security,
	Severity:  audit.Critical,
	Blocking:  true,
	Languages: []audit.Language{audit.Python, audit.JavaScript, audit.TypeScript, audit.TSX, audit.Go},
	CWE:       78,
	Doc: audit.Doc{
		What: "Finds code that starts another program, with or without a shell, under any alias.",
		Why: "The program acts with the user's rights and outside every check. " +
			"The owner can allow it in .auditgate.toml.",
		Example: "import os\nos.system(\"cp a b\")",
		Instead: "import shutil\nshutil.copy(\"a\", \"b\")",
	},
}

// Rules describes the rules that Check applies.
func Rules() []audit.RuleInfo {
	malformed := syntaxRule
	for _, parsed := range languages.WithParser() {
		malformed.Languages = append(malformed.Languages, parsed.Name())
	}
	return []audit.RuleInfo{malformed, dynamicCodeRule, processRule}
}
