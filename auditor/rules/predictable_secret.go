package rules

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var predictableSecret = &Rule{
	Name:      "predictable-secret",
	Category:  audit.Security,
	Severity:  audit.High,
	Blocking:  true,
	CWE:       330,
	Languages: everyLanguage,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds a token, key, password or one-time code drawn from the ordinary random generator.",
		Why:     "A few of its outputs give away all the others.",
		Example: "api_key = \"%032x\" % random.getrandbits(128)",
		Instead: "api_key = secrets.token_hex(16)",
	},
	Callees: []string{"random.", "numpy.", "uuid.", "time.", "Date.", "Math.", "math/rand.", "math/rand/v2."},
	RunCall: func(p *Pass, call *shape.Call) {
		if words.OneOf(call.Name, "uuid.uuid1", "time.time", "time.time_ns", "Date.now") {
			reportClockSecret(p, call)
		}
		if !isOrdinaryRandom(call.Name) || drawsFromFew(call) {
			return
		}
		var note Note
		for _, name := range namesGivenTo(p, call.Node) {
			if secret, certain := namesSecret(name); secret && (note.Message == "" || note.Advice) {
				note = Note{
					Message: name + " comes from a predictable generator",
					Fix:     useSecureRandom,
				}
				// In a browser, a session's identifier mostly ties log lines together.
				if !certain || p.family == script && words.Has(name, "session") && words.Has(name, "id") {
					note = note.doubted()
				}
			}
		}
		if !note.Advice && note.Message != "" {
			p.Report(call.Node, note)
		} else if identifiesVisitor(call.Node, 2) {
			p.Report(call.Node, Note{
				Message: "what identifies a visitor comes from a predictable generator",
				Fix:     useSecureRandom,
			})
		} else if note.Message != "" {
			p.Report(call.Node, note)
		}
	},
}

const useSecureRandom = "use secrets in Python, crypto in JavaScript, or crypto/rand in Go"

func isOrdinaryRandom(function string) bool {
	if method, ok := strings.CutPrefix(strings.TrimPrefix(function, "numpy."), "random."); ok {
		method = strings.TrimPrefix(method, "Random().")
		return strings.HasSuffix(method, "variate") && !strings.Contains(method, ".") ||
			words.OneOf(method, "random", "randint", "randrange",
				"choice", "choices", "sample", "getrandbits", "randbytes", "uniform", "gauss", "triangular", "bytes")
	}
	method, isGo := strings.CutPrefix(strings.Replace(function, "/v2.", ".", 1), "math/rand.")
	return function == "Math.random" ||
		isGo && words.HasAnyPrefix(strings.TrimPrefix(method, "New()."), "Int", "Read", "Uint", "Float")
}

// identifiesVisitor reports whether a value, or a variable that is made of it, becomes a cookie or is kept in a
// session.
func identifiesVisitor(value Node, hops int) bool {
	for up := range shape.Above(value) {
		if up.Role() == field.Condition || shape.IsBlock(up) || shape.IsLoop(up) || up.Is(kind.Pair) {
			break
		}
		if call := shape.CallAt(up); words.OneOf(call.Method, "set_cookie", "cookie", "setCookie", "SetCookie") {
			return call.Argument(1, "value").Contains(value)
		} else if call.Receiver.Exists() && !call.Receiver.Contains(value) && call.Name == "" &&
			!call.Receiver.IsText() {
			break // another's result
		}
		name, assigned := shape.NamedValue(up)
		store, key := shape.Indexing(name)
		if store.Exists() && assigned.Contains(value) {
			// What is kept under a fixed name is as often a game's number or a test's group.
			return strings.Contains(strings.ToLower(shape.LastName(store)), "session") && !shape.IsString(key)
		}
		if uses := flow.UsesOf(name.Symbol()); name.Exists() && !up.Is(kind.KeywordArgument, kind.KeyedElement) {
			return hops > 0 && slices.ContainsFunc(uses[:min(len(uses), shape.LongestPath)], func(use Node) bool {
				return use.Start() > up.End() && identifiesVisitor(use, hops-1)
			})
		}
	}
	return false
}

// namesGivenTo returns the names that a value goes by: those it is assigned to, and its function's if it is returned.
func namesGivenTo(p *Pass, value Node) (names []string) {
	function := shape.FunctionOf(value)
	returned := function != nil && !shape.IsBlock(function.Body) // an arrow function gives its one expression
	if fill := shape.CallAt(value); fill.Method == "Read" {      // Go's fills its argument
		filled := flow.UsesOf(fill.Arg(0).Symbol())
		names = append(names, shape.LastName(fill.Arg(0)))
		returned = len(filled) > 0 && shape.StatementOf(filled[len(filled)-1]).Is(kind.ReturnStatement)
	}
	for up := range shape.Above(value) {
		if up.Role() == field.Condition || shape.IsBlock(up) {
			break
		}
		name, _ := shape.NamedValue(up)
		if up.Is(kind.AugmentedAssignment, kind.AugmentedAssignmentExpression) {
			name = up.Child(0)
		} else if added := shape.CallAt(up); words.OneOf(added.Method, "append", "push") {
			name = added.Receiver
		}
		if container, key := shape.Indexing(name); container.Exists() && !shape.IsString(key) {
			name = container
		}
		uses := flow.UsesOf(name.Symbol())
		returned = returned || up.Is(kind.ReturnStatement) ||
			len(uses) > 0 && shape.StatementOf(uses[len(uses)-1]).Is(kind.ReturnStatement)
		names = append(names, shape.LastName(name))
		if up.Is(kind.Pair, kind.KeyedElement) { // one field of whatever holds it
			return names
		}
	}
	if returned && function != nil {
		names = append(names, function.Name)
		// What a callback gives for each element goes by the whole's name.
		if taker := shape.CallTaking(function.Node); words.OneOf(taker.Method, "from", "map", "replace") {
			names = append(names, namesGivenTo(p, taker.Node)...)
		}
	}
	return names
}

// namesSecret is wary of "token", which is also a piece of text, and of "key".
func namesSecret(name string) (secret, certain bool) {
	before, last := words.Last(name)
	if words.NamesPassword(name) || words.NamesKey(name) || last == "otp" || before == "session" && last == "id" ||
		last == "code" &&
			words.OneOf(before, "otp", "time", "verification", "reset", "auth", "login", "confirmation", "recovery",
				"factor", "invite", "activation", "mfa", "fa") {
		return true, true
	}
	return words.OneOf(last, "salt", "nonce", "pin", "iv", "sid", "passcode") ||
		last == "key" && words.OneOf(before, "generate", "new", "make") ||
		last == "token" && !words.OneOf(before, "next", "sample", "mask"), false
}

// drawsFromFew reports whether a call picks one item, or a small number, as a game does.
func drawsFromFew(draw *shape.Call) bool {
	const few = 1000
	if words.OneOf(draw.Method, "choice", "choices", "sample") &&
		words.Has(shape.LastName(draw.Arg(0)), "tokens", "keys", "passwords", "vocab", "vocabulary") {
		return true
	}
	top, known := shape.NumberLiteral(draw.Field(field.Arguments).LastChild())
	small := draw.Method == "choice" || words.OneOf(draw.Method, "randint", "randrange", "Intn") && known && top <= few
	return small && !flow.Repeater(draw.Node).Exists()
}

// reportClockSecret reports a token that is only the time, hashed or spelled out. A signed token may hold the time.
func reportClockSecret(p *Pass, clock *shape.Call) {
	spelled := clock.Name == "uuid.uuid1" || shape.MethodCalledOn(clock.Node).Method == "toString"
	for up := range shape.Above(clock.Node) {
		if shape.IsBlock(up) || up.Is(kind.Pair, kind.KeywordArgument) {
			break
		}
		spelled = spelled || strings.HasPrefix(shape.CallAt(up).Name, "hashlib.")
	}
	if !spelled || words.Has(shape.StatementOf(clock.Node).Quote(), "random", "urandom", "secrets", "secret", "uuid4") {
		return
	}
	for _, name := range namesGivenTo(p, clock.Node) {
		if secret, _ := namesSecret(name); secret && !words.Has(name, "nonce", "salt") {
			p.Report(clock.Node, Note{Message: name + " comes from the clock", Fix: useSecureRandom}.doubted())
			return
		}
	}
}
