package sentinel

import (
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
)

// danger is a callable that the sentinel rejects, with its qualified name.
type danger struct {
	language.Danger
	name string
}

// dangerOf looks a name up, through a wrapper that only forwards a call. The
// danger has the name of the callable itself.
func dangerOf(in language.Parsed, name string) (danger, bool) {
	if found := in.Danger(name); found.Threat != language.Harmless {
		return danger{found, name}, true
	}
	for _, suffix := range [...]string{".bind()", ".bind", ".call", ".apply"} {
		if inner, ok := strings.CutSuffix(name, suffix); ok {
			found := in.Danger(inner)
			found.Direct, found.Runs = nil, allArguments // the wrapper may add or move arguments
			return danger{found, inner}, found.Threat != language.Harmless
		}
	}
	return danger{}, false
}

func allArguments(call syntax.Call) syntax.Node { return call.Field(field.Arguments) }

func (d danger) effect() string {
	if d.Threat == language.StartsProcess {
		return "starts a process"
	}
	return "runs text as code"
}

// called is the finding for a call, and handedOn that for a reference that other code may call.
func (d danger) called() audit.Finding {
	return newFinding(d.Threat, d.name, d.name+" "+d.effect(), d.Instead)
}

func (d danger) handedOn() audit.Finding {
	finding := newFinding(d.Threat, d.name, d.name+", which "+d.effect()+", is handed on as a value", d.Instead)
	finding.Identity = "handed on: " + d.name
	return finding
}

// newFinding leaves the place to be filled in.
func newFinding(threat language.Threat, subject, message, fix string) audit.Finding {
	rule := &dynamicCodeRule
	if threat == language.StartsProcess {
		rule = &processRule
		fix += "; if a program must be run, stop and ask: only the owner can allow it, in .auditgate.toml"
	}
	finding := rule.Finding(0, "", message, fix)
	finding.Subject = subject
	return finding
}
