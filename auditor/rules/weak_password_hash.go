package rules

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var weakPasswordHash = &Rule{
	Name:      "weak-password-hash",
	Category:  audit.Security,
	Severity:  audit.High,
	Blocking:  true,
	CWE:       916,
	Languages: everyLanguage,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds a password put through a fast hash such as MD5, SHA-1 or SHA-256.",
		Why:     "A stolen table can be tried at billions of guesses a second.",
		Example: "digest = hashlib.sha256(password.encode()).hexdigest()",
		Instead: "digest = hashlib.scrypt(password.encode(), salt=salt, n=2**17, r=8, p=1, maxmem=2**28)",
	},
	Callees: []string{
		"md5", "sha1", "hashlib.", "crypto.", "crypto-js.", "crypto/md5.", "crypto/sha1.", "crypto/sha256.",
		"crypto/sha512.",
	},
	RunCall: func(p *Pass, call *shape.Call) {
		const fewestRounds = 10_000
		if rounds, known := shape.NumberLiteral(flow.Origin(pbkdf2Rounds(call))); known && rounds < fewestRounds {
			p.Report(call.Node, Note{
				Message: "so few rounds barely slow a guesser",
				Fix:     "use 600,000 rounds or more",
			}.doubted())
		}
		data := fastHashInput(call)
		if !data.Exists() {
			return
		}
		function := shape.FunctionOf(call.Node)
		named := mentions(data, words.NamesPassword)
		forPasswords := function != nil && namesPasswordHash(function.Name) ||
			slices.ContainsFunc(namesGivenTo(p, call.Node), namesPasswordHash)
		note := Note{
			Message: "a password is put through a fast hash",
			Fix:     "use scrypt, argon2, bcrypt or PBKDF2 with a random salt",
		}
		// Some protocols prescribe it, and a slow hash may follow it.
		if function != nil && hashesForProtocol(p, function) {
			return
		}
		// A client that signs in must send whatever digest the server asks for.
		if named && (function == nil || keepsPasswords(function.Name) && !isLegacy(p, function)) {
			p.Report(call.Node, note)
		} else if named || forPasswords {
			p.Report(call.Node, note.doubted())
		}
	},
}

func keepsPasswords(function string) bool {
	return words.Has(function, "hash", "register", "signup", "store", "save") ||
		words.Has(function, "password") && words.Has(function, "digest", "set", "verify") ||
		words.Has(function, "create") && words.Has(function, "user", "account")
}

func namesPasswordHash(name string) bool {
	before, last := words.Last(name)
	return last == "password" && before != "reset" ||
		before == "password" && words.OneOf(last, "hash", "digest", "matches")
}

func pbkdf2Rounds(call *shape.Call) Node {
	if call.Name != "hashlib.pbkdf2_hmac" {
		return Node{}
	}
	return call.Argument(3, "iterations")
}

// fastHashInput returns the data that a call feeds to a general-purpose hash.
func fastHashInput(call *shape.Call) Node {
	if call.Keyword("usedforsecurity").Exists() {
		return Node{}
	}
	switch name := call.Name; {
	case words.OneOf(name, "md5", "md5.default", "sha1", "sha1.default") && call.Callee.Symbol() != nil: // npm's
		return call.Arg(0)
	case name == "hashlib.new":
		return call.Argument(1, "data")
	case words.HasAnyPrefix(name, "hashlib.md5", "hashlib.sha", "hashlib.blake", "hashlib.new().update",
		"crypto.createHash().update", "crypto/md5.Sum", "crypto/sha1.Sum", "crypto/sha256.Sum", "crypto/sha512.Sum",
		"crypto/md5.New().Write", "crypto/sha1.New().Write", "crypto/sha256.New().Write", "crypto/sha512.New().Write",
		"crypto-js.MD5", "crypto-js.SHA"):
		return call.Arg(0)
	}
	return Node{}
}

// mentions reports whether an expression, or a variable in it, is made from a name that matches.
func mentions(n Node, matches func(name string) bool) bool {
	direct := func(part Node) bool { return !shape.IsString(part) && matches(shape.LastName(part)) }
	return shape.Glance(n, func(part Node) bool {
		return direct(part) ||
			part.IsUse() && !words.Has(shape.CallAt(flow.Origin(part)).Method, "hmac", "pbkdf", "scrypt", "derive") &&
				shape.Glance(flow.Origin(part), direct).Exists()
	}).Exists()
}

func hashesForProtocol(p *Pass, function *syntax.Function) bool {
	type protocol *syntax.Function
	return memo(p, protocol(function), func() bool {
		return words.Has(function.Node.Text(), "bcrypt", "scrypt", "argon", "pwned", "pwnedpasswords", "breached",
			"realm", "nonce", "challenge", "scramble", "handshake", "sid", "scram", "ntlm", "rfc", "xep")
	})
}

// isLegacy reports whether a function's name, or the comment above it, says that it serves old records.
func isLegacy(p *Pass, function *syntax.Function) bool {
	const mostLines = 4
	above := shape.CommentsIn(p.File, p.File.LineStart(max(function.FirstLine()-mostLines, 1)), function.Whole.Start())
	return words.Has(function.Name, "legacy", "old") ||
		slices.ContainsFunc(above, func(c syntax.Comment) bool { return strings.Contains(c.Text, "Deprecated:") })
}
