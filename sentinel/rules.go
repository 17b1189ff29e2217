package sentinel

import (
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language"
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
	Name:     audit.RuleDynamicCode,
	Stage:    audit.StageSentinel,
	Category: audit.Security,
	Severity: audit.Critical,
	Blocking: true,
	CWE:      95,
	Doc: audit.Doc{
		What: "Finds text that is run as code: eval, exec and their relatives under any alias, " +
			"and downloads fed to an interpreter.",
		Why:     "Whoever controls the text controls the program, and no review can see what will run.",
		Example: "value = eval(text)",
		Instead: "import ast\nvalue = ast.literal_eval(text)",
	},
}

var processRule = audit.RuleInfo{
	Name:     audit.RuleProcess,
	Stage:    audit.StageSentinel,
	Category: audit.Security,
	Severity: audit.Critical,
	Blocking: true,
	CWE:      78,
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
	malformed, dynamic, process := syntaxRule, dynamicCodeRule, processRule
	malformed.Languages = languages.Those(func(language.Parsed) bool { return true })
	dynamic.Languages, process.Languages = knowing(language.RunsText), knowing(language.StartsProcess)
	return []audit.RuleInfo{malformed, dynamic, process}
}

func knowing(threat language.Threat) []audit.Language {
	return languages.Those(func(one language.Parsed) bool { return slices.Contains(one.Threats(), threat) })
}
