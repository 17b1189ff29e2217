package rules

import (
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var staleDefault = &Rule{
	Name: "stale-default", Category: audit.Logic, Severity: audit.Medium, Blocking: true, CWE: 665, Languages: python,
	Doc: audit.Doc{
		What:    "Finds the current time or a new identifier as the default of a parameter or dataclass field.",
		Why:     "A default is evaluated once, at import, so every call gets the same value.",
		Example: "def stamp(when=time.time()):\n    return when",
		Instead: "def stamp(when=None):\n    return time.time() if when is None else when",
	},
	Callees: []string{"time.", "datetime.", "uuid.", "secrets.", "random.", "now"},
	RunCall: func(p *Pass, call *shape.Call) {
		if !words.OneOf(call.Name, "time.time", "time.monotonic", "datetime.datetime.now", "datetime.datetime.utcnow",
			"datetime.datetime.today", "datetime.date.today", "uuid.uuid4", "uuid.uuid1", "secrets.token_hex",
			"secrets.token_urlsafe", "random.random", "random.randint", "django.utils.timezone.now") {
			return
		}
		isHolder := shape.OfKind(kind.DefaultParameter, kind.TypedDefaultParameter, kind.Assignment)
		holder := shape.Nearest(call.Node, isHolder)
		if holder.Exists() && !holder.Parent().Is(kind.LambdaParameters) &&
			(!holder.Is(kind.Assignment) || isDataclassField(holder) || isColumnDefault(call.Node)) {
			p.Report(call.Node, Note{
				Message: "this default is evaluated once, when the definition runs",
				Fix:     "default to None and compute it in the body, or give a field a default_factory",
				Advice:  shape.FrameOf(call.Node) != p.File.Root(), // a nested definition runs again
			})
		}
	},
}

func isDataclassField(assignment Node) bool {
	scope, annotation := assignment.Scope(), assignment.Field(field.Type)
	if scope.Kind != syntax.ClassScope || !annotation.Exists() || strings.Contains(annotation.Text(), "ClassVar") {
		return false
	}
	return strings.Contains(scope.Node.Prev().Quote(), "dataclass") ||
		strings.Contains(scope.Node.Field(field.Superclasses).Text(), "BaseModel")
}

// isColumnDefault reports whether a value is the default= of a field in a model's class body.
func isColumnDefault(value Node) bool {
	keyword := shape.Nearest(value, shape.OfKind(kind.KeywordArgument))
	return words.OneOf(keyword.Child(0).Text(), "default", "onupdate") && value.Scope().Kind == syntax.ClassScope
}
