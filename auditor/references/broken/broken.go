// Package broken describes the ways in which a reference breaks, in any language.
package broken

import "github.com/auditgate/auditgate/internal/audit"

var languages = []audit.Language{audit.Python, audit.JavaScript, audit.TypeScript, audit.TSX, audit.Go}

// Import is the rule for an import of a module that is not there.
var Import = audit.RuleInfo{
	Name: "missing-module", Stage: audit.StageProject, Category: audit.Truthfulness, Severity: audit.High,
	Blocking: true, CWE: 440, Languages: languages,
	Doc: audit.Doc{
		What:    "Finds imports of a module that the project, or the installed package, does not have.",
		Why:     "The import fails, so none of the file runs.",
		Example: "from shop.utils.dates import format_day  # there is only shop/utils/days.py",
		Instead: "from shop.utils.days import format_day",
	},
}

// Member is the rule for a name that a module, class or value does not have.
var Member = audit.RuleInfo{
	Name: "missing-member", Stage: audit.StageProject, Category: audit.Truthfulness, Severity: audit.High,
	Blocking: true, CWE: 440, Languages: languages,
	Doc: audit.Doc{
		What: "Finds uses of a name that a module or class of the project, or of an installed package, " +
			"does not have. " +
			"It also finds the uses that a change leaves behind when it renames or removes a definition.",
		Why:     "The line fails whenever it runs.",
		Example: "from shop.money import format_amount  # it was renamed to format_money",
		Instead: "from shop.money import format_money",
	},
}

// Call is the rule for arguments that do not fit their function.
var Call = audit.RuleInfo{
	Name: "call-mismatch", Stage: audit.StageProject, Category: audit.Truthfulness, Severity: audit.High,
	Blocking: true, CWE: 628, Languages: languages,
	Doc: audit.Doc{
		What: "Finds calls that do not fit a function of the project or of an installed package. " +
			"It also finds the calls that a change leaves behind when it alters a signature.",
		Why:     "The call fails whenever it runs, or does not compile.",
		Example: "format_money(cents)  # it is format_money(cents, currency)",
		Instead: "format_money(cents, 'EUR')",
	},
}

// Dependency is the rule for an import of a package that is neither declared nor installed.
var Dependency = audit.RuleInfo{
	Name: "unknown-package", Stage: audit.StageProject, Category: audit.Truthfulness, Severity: audit.High,
	Blocking: true, CWE: 1357, Languages: languages,
	Doc: audit.Doc{
		What:    "Finds imports of a package that is neither declared nor installed, in a project with an environment.",
		Why:     "The import fails. If the name was made up, whoever registers it can have their code installed.",
		Example: "import reqeusts",
		Instead: "import requests",
	},
}

// Rules lists the rules that the languages share.
func Rules() []audit.RuleInfo { return []audit.RuleInfo{Import, Member, Call, Dependency} }

// Pending turns a finding into advice, for a change that is sent one file at a time: a later file may mend it.
func Pending(finding *audit.Finding) {
	if finding.Blocking {
		finding.Blocking = false
		finding.Fix += " (this blocks if it is still so when the whole change is checked)"
	}
}
