package rules

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/secrets"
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
		if shape.IsString(n) {
			checkConnectionString(p, n)
			return
		}
		name, value := shape.NamedValue(n)
		switch left, operator, right := shape.Operation(n); {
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
	Callees: []string{
		"getenv", "get", "setdefault", "compare_digest", "jsonwebtoken.", "jwt.", "jose.",
		"login", "HTTPBasicAuth", "BasicAuth", "SetBasicAuth",
	},
	RunCall: func(p *Pass, call *shape.Call) {
		switch {
		case words.OneOf(call.Name, "os.getenv", "os.environ.get", "os.environ.setdefault", "hmac.compare_digest",
			"secrets.compare_digest"):
			checkCredential(p, call.Arg(0), call.Arg(1))
		case words.OneOf(call.Name, "jsonwebtoken.sign", "jsonwebtoken.verify", "jwt.encode", "jwt.decode",
			"jose.jwt.encode", "jose.jwt.decode"):
			reportCredential(p, call.Callee, call.Argument(1, "key"))
		case words.OneOf(call.Method, "login", "HTTPBasicAuth", "BasicAuth", "SetBasicAuth"):
			reportCredential(p, call.Callee, call.Arg(1))
		}
	},
}

func checkCredential(p *Pass, name, value Node) {
	if value.Is(kind.TypeConversionExpression) { // Go's []byte("...")
		value = value.LastChild()
	}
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
	if words.OneOf(before, "change", "reset", "forgot", "update") && last == "password" { // an action, not a secret
		return
	}
	// Alone, pwd is a folder.
	if words.NamesPassword(word) && !strings.EqualFold(word, "pwd") || words.NamesKey(word) ||
		last == "pass" && before == "" && name.Parent().Prev().Child(0).Text() == "user" ||
		last == "pass" && words.OneOf(before, "db", "smtp", "admin", "user", "ftp", "mail") ||
		last == "token" && len(value.Text()) > shortestToken && secrets.LooksGenerated(value.Text()) &&
			!grammarScope().MatchString(value.Text()) {
		reportCredential(p, name, value)
	}
}

// grammarScope matches what a highlighter calls a token, such as "support.function.C99.c".
var grammarScope = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^["'][a-z]+\.[a-z-]+(?:\.[\w-]{1,14})+["']$`)
})

// reportCredential quotes the name alone, to keep the value out of replies and records.
func reportCredential(p *Pass, name, value Node) {
	text, _ := shape.StringLiteral(value)
	// A dict that maps "password" to a plain word is mostly one of labels.
	if secrets.IsStandIn(text, shape.LastName(name)) ||
		name.Role() == field.Key && !strings.ContainsAny(text, "0123456789!-_") {
		return
	}
	note := hardcodedNote("the secret given to " + shape.Brief(name))
	// It may be a default for development.
	if !secrets.LooksGenerated(text) ||
		words.ContainsAny(strings.ToLower(text), "fake", "dummy", "donotuse", "insecure") ||
		isForDevelopment(p.Path) {
		note = note.doubted()
	} else if words.Has(shape.LastName(name), "key", "apikey", "token", "client") {
		note.Severity = audit.Medium // many a service hands the same one to every client
	}
	p.Report(name, note)
}

func hardcodedNote(what string) Note {
	return Note{Message: what + " is written in the code", Fix: "read it from the environment or a secret store"}
}

var connectionPassword = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(
		`^["'](?:[\w+]+://[\w.-]*:([^@/\s"']+)@|(?:\w+=[^\s;]+[ ;])+(?i:password|pwd)=([^\s;"']+))`,
	)
})

func checkConnectionString(p *Pass, literal Node) {
	text := literal.Text()
	if len(text) < len("a=b;pwd=c") || !words.ContainsAny(text, "@", "=") ||
		!words.ContainsAny(text, "://", "assword=", "PWD=") {
		return
	}
	if at := connectionPassword().FindStringSubmatchIndex(literal.Quote()); at != nil {
		start, end := max(at[2], at[4]), max(at[3], at[5])
		if password := text[start:end]; secrets.LooksGenerated(password) && !secrets.IsStandIn(password, "password") {
			note := hardcodedNote("the password in this address")
			p.add(literal.Line(), text[:start], text[1:start], note).Span = literal.Span()
		}
	}
}

// isForDevelopment goes by the path inside the project. The folders above the project say nothing of the file.
func isForDevelopment(path string) bool {
	return !project.IsOutside(path) &&
		words.Has(path, "seed", "seeds", "test", "cypress", "playwright", "ci", "dev", "development")
}
