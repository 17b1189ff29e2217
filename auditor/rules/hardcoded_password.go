package rules

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var hardcodedPassword = &Rule{
	Name:      "hardcoded-password",
	Category:  audit.Security,
	Severity:  audit.High,
	Blocking:  true,
	CWE:       798,
	Languages: everyLanguage,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds a literal that is assigned to, passed as or compared with a password or secret key.",
		Why:     "Everyone who can read the code has it, and it cannot be changed without a release.",
		Example: `connect(user="app", password="plum-Kettle7")`,
		Instead: `connect(user="app", password=os.environ["DB_PASSWORD"])`,
	},
	On: slices.Concat(
		shape.NamingKinds,
		shape.ComparisonKinds,
		[]kind.Kind{kind.BooleanOperator, kind.String, kind.InterpretedStringLiteral},
	),
	Run: func(p *Pass, n Node) {
		name, value := shape.NamedValue(n)
		switch left, operator, right := shape.Operation(n); {
		case shape.IsString(n):
			checkConnectionString(p, n)
		case shape.IsEquality(operator):
			checkCredential(p, left, right)
		case operator == "||" && shape.IsString(right): // a fallback for a setting
			checkCredential(p, cmp.Or(shape.CallAt(left).Arg(0), left), right)
		case value.Is(kind.Tuple) && name.Text() == "auth":
			reportCredential(p, name, value.Child(1))
		default:
			checkCredential(p, name, value)
		}
	},
	RunCall: func(p *Pass, call *shape.Call) {
		switch {
		case words.OneOf(call.Name, "os.getenv", "os.environ.get", "os.environ.setdefault", "hmac.compare_digest", "secrets.compare_digest"):
			checkCredential(p, call.Arg(0), call.Arg(1))
		case words.OneOf(call.Method, "login", "HTTPBasicAuth", "BasicAuth", "SetBasicAuth"):
			reportCredential(p, call.Callee, call.Arg(1))
		}
	},
}

func checkCredential(p *Pass, name, value Node) {
	if !shape.IsString(value) {
		return
	}
	word := shape.LastName(name)
	if !words.Has(word, "password", "passwd", "passphrase", "pass", "pwd", "secret", "key", "apikey", "token") ||
		words.Has(word, "err", "errcode", "error", "invalid") {
		return
	}
	const shortestToken = 18 // shorter ones are mostly a lexer's
	before, last := words.Last(word)
	// Alone, pwd is a folder.
	if words.NamesPassword(word) && !strings.EqualFold(word, "pwd") || words.NamesKey(word) ||
		last == "pass" && words.OneOf(before, "db", "smtp", "admin", "user", "ftp", "mail") ||
		last == "token" && len(value.Text()) > shortestToken && looksGenerated(value.Text()) {
		reportCredential(p, name, value)
	}
}

// reportCredential quotes the name alone, to keep the value out of replies and records.
func reportCredential(p *Pass, name, value Node) {
	text, _ := shape.StringLiteral(value)
	// A dict that maps "password" to a plain word is mostly one of labels.
	if isStandIn(text, shape.LastName(name)) ||
		name.Role() == field.Key && !strings.ContainsAny(text, "0123456789!-_") {
		return
	}
	note := hardcodedNote("the secret given to " + shape.Brief(name))
	if !looksGenerated(text) { // it may be a default for development
		note = note.doubted()
	} else if words.Has(shape.LastName(name), "key", "apikey", "token", "client") { // many a service hands the same one to every client
		note.Severity = audit.Medium
	}
	p.Report(name, note)
}

func hardcodedNote(what string) Note {
	return Note{Message: what + " is written in the code", Fix: "read it from the environment or a secret store"}
}

func looksGenerated(text string) bool {
	return strings.ContainsAny(text, "0123456789") && strings.ContainsFunc(text, unicode.IsLetter) &&
		!strings.Contains(text, " ")
}

var connectionPassword = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(
		`^["'](?:[\w+]+://[\w.-]*:([^@/\s"']+)@|(?:\w+=[^\s;]+[ ;])+(?i:password|pwd)=([^\s;"']+))`,
	)
})

func checkConnectionString(p *Pass, literal Node) {
	text := literal.Text()
	if !strings.ContainsAny(text, "@=") || !words.ContainsAny(text, "://", "assword=", "PWD=") {
		return
	}
	if at := connectionPassword().FindStringSubmatchIndex(literal.Quote()); at != nil {
		start, end := max(at[2], at[4]), max(at[3], at[5])
		if password := text[start:end]; looksGenerated(password) && !isStandIn(password, "password") {
			note := hardcodedNote("the password in this address")
			p.add(literal.Line(), text[:start], text[1:start], note).Span = literal.Span()
		}
	}
}

// standIn matches a template, a variable, a path, an option, a mask or a sentence.
var standIn = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(
		`^[<\[({].*[>\])}]$|\{\w*\}|\$\{|^\$[A-Z_]+$|%[s(]|\*\*\*|\.\.\.|://|^[/_-]|^\./|[\\\n]|^[^A-Za-z0-9]*$|^[A-Z].* | .*[:.?=]|[=:] ?$`,
	)
})

func isStandIn(text, name string) bool {
	const shortest, longest = 4, 256
	if len(text) < shortest || len(text) > longest || standIn().MatchString(text) ||
		words.Has(
			text,
			"your", "example", "placeholder", "dummy", "redacted", "hidden", "masked", "xxx", "xxxx", "xxxxxxxx",
			"todo", "none", "null", "string", "required",
		) {
		return true
	}
	_, last := words.Last(name)
	if last == "key" && strings.HasPrefix(text, name) {
		return true
	}
	spellsName := words.Has(text, last, "password") || words.IsConstantName(text) && strings.Contains(text, "_")
	return spellsName && !strings.ContainsAny(text, "0123456789!") && !words.Has(text, "super", "my", "dev", "change")
}
