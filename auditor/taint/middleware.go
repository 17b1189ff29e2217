package taint

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// isValidatedFirst reports whether a decorator or a route's middleware, which no run follows, may refuse the input.
func (e entry) isValidatedFirst(mark flow.Mark) bool {
	if e.function == nil {
		return false
	}
	var before []Node
	for decorator := range e.function.Whole.Children() {
		if decorator.Is(kind.Decorator) {
			before = append(before, decorator.Child(0))
		}
	}
	if route := registration(e.function); isRoute(route) {
		for argument := range route.Args() {
			if argument.End() <= e.function.Node.Start() {
				before = append(before, argument)
			}
		}
	}
	key := mark.ID[strings.LastIndexByte(mark.ID, '.')+1:]
	return slices.ContainsFunc(before, func(step Node) bool { return validates(step, key) })
}

func validates(step Node, key string) bool {
	switch origin := flow.Origin(step); {
	case origin.Is(kind.Array):
		return shape.AnyChild(origin, func(each Node) bool { return !each.Is(kind.Array) && isValidator(each, key) })
	case origin.Is(kind.Object): // Fastify's options, where a schema that only says "string" refuses nothing
		return words.Has(origin.Text(), "schema") && words.Has(origin.Text(), key) &&
			words.Has(origin.Text(), "enum", "pattern", "format", "integer", "number")
	}
	return isValidator(step, key)
}

// isValidator goes by the name, or for a chain of express-validator, by the field and what is asked of it.
func isValidator(step Node, key string) bool {
	name := shape.LastName(step)
	if call := shape.CallAt(step); call.Exists() {
		name = call.Method
		chain := step.Text()
		narrows := words.ContainsAny(chain, ".isInt(", ".isIn(", ".isNumeric(", ".isAlpha", ".isUUID(") ||
			words.ContainsAny(chain, ".matches(", ".custom(", ".toInt(", ".escape(")
		if narrows && words.ContainsAny(chain, `("`+key+`"`, `('`+key+`'`) {
			return true
		}
	}
	return words.Has(
		name,
		"validate",
		"validator",
		"celebrate",
		"sanitize",
		"schema",
		"signature",
		"integrity",
		"hmac",
	) &&
		!words.Has(name, "token", "jwt", "session", "auth", "user", "login", "csrf", "key", "role", "extend", "swagger")
}
