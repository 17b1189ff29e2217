package rules

import (
	"cmp"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var insecureCookie = &Rule{
	Name:      "insecure-cookie",
	Category:  audit.Security,
	Severity:  audit.Medium,
	Blocking:  true,
	CWE:       614,
	Languages: everyLanguage,
	SkipTests: true,
	Doc: audit.Doc{
		What: "Finds a cookie that is set without secure. It blocks if that is spelled out, or the cookie signs " +
			"someone in.",
		Why:     "The browser then sends it over plain HTTP too, where anyone on the path can read it.",
		Example: `response.set_cookie("session", token, httponly=True)`,
		Instead: `response.set_cookie("session", token, httponly=True, secure=True)`,
	},
	Callees: []string{"set_cookie", "set_signed_cookie", "set", "cookie", "setCookie", "SetCookie"},
	RunCall: func(p *Pass, call *shape.Call) {
		switch {
		case call.Spreads():
		case p.family == python && words.OneOf(call.Method, "set_cookie", "set_signed_cookie"):
			// A cookie jar's set_cookie takes one whole cookie.
			if value := call.Argument(1, "value"); value.Exists() && !call.Arg(4).Exists() {
				checkCookie(p, call.Node, call.Argument(0, "key"), value, call.Keyword("secure"))
			}
		case p.family == script && setsCookie(call):
			if options := flow.Origin(call.Arg(2)); !options.Exists() || isPlainObject(options) {
				checkCookie(p, call.Node, call.Arg(0), call.Arg(1), propertyOf(options, "secure"))
			}
		case call.Name == "net/http.SetCookie":
			checkGoCookie(p, call)
		case call.Name == "github.com/gin-gonic/gin.Context().SetCookie":
			checkCookie(p, call.Node, call.Arg(0), call.Arg(1), call.Arg(5))
		}
	},
}

func setsCookie(call *shape.Call) bool {
	owner := cmp.Or(shape.CallAt(call.Receiver).Method, shape.LastName(call.Receiver))
	return call.Arg(1).Exists() &&
		(call.Method == "set" && owner == "cookies" && !words.Has(call.Receiver.Text(), "request") ||
			words.OneOf(call.Method, "cookie", "setCookie") && words.OneOf(owner, "res", "response", "reply", "status"))
}

func isPlainObject(n Node) bool {
	return n.Is(kind.Object) && !n.ChildOfKind(kind.SpreadElement).Exists()
}

// propertyOf returns what a JavaScript object or a Go literal gives under a name.
func propertyOf(literal Node, wanted string) Node {
	for property := range literal.Children() {
		if name, value := shape.NamedValue(property); shape.LastName(cmp.Or(name, property)) == wanted {
			return cmp.Or(value, property)
		}
	}
	return Node{}
}

func checkGoCookie(p *Pass, call *shape.Call) {
	cookie := call.Arg(1)
	if cookie.Is(kind.UnaryExpression) {
		cookie = cookie.Child(0)
	}
	for _, use := range flow.UsesOf(cookie.Symbol()) {
		if use.Start() < call.Start() && !strings.HasPrefix(use.Parent().Text(), use.Text()+".Http") {
			return // it may be set there
		}
	}
	if cookie = flow.Origin(cookie); cookie.Is(kind.UnaryExpression) {
		cookie = cookie.Child(0)
	}
	if fields := cookie.Field(field.Body); cookie.Is(kind.CompositeLiteral) {
		checkCookie(p, call.Node, propertyOf(fields, "Name"), propertyOf(fields, "Value"), propertyOf(fields, "Secure"))
	}
}

func checkCookie(p *Pass, at, name, value, secure Node) {
	// A setting may be on in production, and an empty value only removes the cookie.
	text, isLiteral := shape.StringLiteral(value)
	if secure.Exists() && !flow.Origin(secure).Is(kind.False) || !value.Exists() || isLiteral && text == "" {
		return
	}
	note := Note{Message: "this cookie is also sent over plain HTTP", Fix: "set its secure option"}
	called, _ := name.Constant()
	if !secure.Is(kind.False) && !signsIn(cmp.Or(called, name.Quote())) {
		note = note.doubted()
	}
	p.Report(at, note)
}

// signsIn goes by a cookie's name. auth_token and auth do, and auth_method does not.
func signsIn(name string) bool {
	_, last := words.Last(name)
	return words.Has(name, "session", "sessionid", "sid", "token", "jwt", "remember") ||
		words.Has(name, "auth") && words.OneOf(last, "auth", "cookie", "name", "key")
}
