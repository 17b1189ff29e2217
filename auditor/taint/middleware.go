package taint

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/flow/library"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// isValidatedFirst reports whether a decorator or a route's middleware, which no run follows, may refuse the input.
func (e entry) isValidatedFirst(hazard library.Safety, mark flow.Mark) bool {
	key, before := mark.ID[strings.LastIndexByte(mark.ID, '.')+1:], e.stepsBefore()
	// One that guards a record looks it up by its ID, which is then that of a record and no path.
	if _, last := words.Last(key); hazard == library.Path && words.OneOf(last, "id", "uuid", "pk") &&
		(len(before) > 0 || e.uses("@nestjs") && strings.Contains(e.File.Source, "@UseGuards(")) {
		return true
	}
	return slices.ContainsFunc(before, func(step Node) bool { return validates(step, key) })
}

// stepsBefore returns the handler's decorators and its route's middleware.
func (e entry) stepsBefore() (before []Node) {
	if e.function == nil {
		return nil
	}
	for decorator := range e.function.Whole.Children() {
		if _, isRoute := shape.RouteOf(decorator); decorator.Is(kind.Decorator) && !isRoute && !e.isTool() {
			before = append(before, decorator.Child(0))
		}
	}
	if route := registration(e.function); isRoute(route) {
		for argument := range route.Args() {
			if argument != route.Arg(0) && argument.End() <= e.function.Node.Start() {
				before = append(before, argument)
			}
		}
	}
	return before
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
	return words.Has(name, "validate", "validator", "celebrate", "sanitize", "schema", "signature", "integrity",
		"hmac") &&
		!words.Has(name, "token", "jwt", "session", "auth", "user", "login", "csrf", "key", "role", "extend", "swagger")
}
