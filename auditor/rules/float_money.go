package rules

import (
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var floatMoney = &Rule{
	Name:      "float-money",
	Category:  audit.Precision,
	Severity:  audit.Low,
	CWE:       1339,
	Languages: python | golang,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds arithmetic on a price, balance or fee that is held in a float.",
		Why:     "Cents have no exact binary form, so totals drift and int(19.99 * 100) is 1998.",
		Example: "def total(price: float, count: int):\n    return price * count",
		Instead: "def total(price: Decimal, count: int):\n    return price * count",
	},
	On: []kind.Kind{kind.BinaryOperator, kind.AugmentedAssignment, kind.BinaryExpression},
	Run: func(p *Pass, n Node) {
		if !words.OneOf(n.Field(field.Operator).Text(), "+", "-", "*", "+=", "-=", "*=") && !sharesOut(n) ||
			shape.CallTaking(n).Name == "round" && shape.IsNumber(n.Child(1), 100) {
			return
		}
		for operand := range n.Children() {
			converted := operand.Field(field.Arguments).Child(0)
			if namesMoney(shape.LastName(converted)) && shape.Calls(operand, "float") {
				reportFloatMoney(p, n, converted)
			}
			if holdsMoney(operand) && (p.TypeOf(operand) == flow.FloatType || isFloatField(p, operand)) {
				reportFloatMoney(p, n, operand)
			}
		}
	},
	Callees: []string{"int", "sum", "float"},
	RunCall: func(p *Pass, call *shape.Call) {
		switch call.Name {
		case "int":
			amount, operator, hundred := shape.Operation(call.Arg(0))
			if operator == "*" && shape.IsNumber(hundred, 100) && p.TypeOf(amount) == flow.FloatType &&
				isAboutMoney(p, call.Node) {
				p.Report(call.Node, Note{
					Message: "this truncates, and can lose a cent",
					Fix:     "hold money as Decimal or as whole cents",
				})
			}
		case "sum":
			if namesMoney(shape.LastName(call.Arg(0))) && p.ElementType(call.Arg(0)) == flow.FloatType {
				reportFloatMoney(p, call.Node, call.Arg(0))
			}
		case "float":
			name, _ := shape.NamedValue(shape.Consumer(call.Node))
			if name.Is(kind.Identifier, kind.Attribute) &&
				namesMoney(shape.LastName(name)) &&
				!shape.IsScalar(call.Arg(0)) {
				reportFloatMoney(p, call.Node, name)
			}
		}
	},
}

// namesMoney leaves out cost, amount and total, which are as often something else.
func namesMoney(name string) bool {
	_, last := words.Last(name)
	return words.OneOf(strings.TrimSuffix(last, "s"), "price", "bill", "wage", "revenue", "balance", "fee", "salary",
		"subtotal", "payment", "refund", "dollar", "usd", "eur", "euro", "money")
}

func isAboutMoney(p *Pass, n Node) bool {
	function := shape.FunctionOf(n)
	return words.Has(shape.StatementOf(n).Quote(), "cents", "price", "dollars", "amount") ||
		function != nil && words.Has(function.Name, "cents")
}

// reportFloatMoney says it once in each function.
func reportFloatMoney(p *Pass, at, amount Node) {
	type said Node
	reportFirst(p, said(shape.FrameOf(at)), at, Note{
		Message: shape.Brief(amount) + " is money held in a float",
		Fix:     "hold it as Decimal or as whole cents",
	})
}

// holdsMoney takes an amount, a cost or a total for money in a function that is named for paying.
func holdsMoney(operand Node) bool {
	name := shape.LastName(operand)
	if name == "" || namesMoney(name) {
		return name != ""
	}
	if !words.OneOf(name, "amount", "cost", "total", "principal") {
		return false
	}
	function := shape.FunctionOf(operand)
	return function != nil && words.Has(function.Name+" "+function.Class, "tax", "vat", "invoice", "bill", "deposit",
		"withdraw", "charge", "tip", "interest", "payment", "wallet", "account", "cart", "price")
}

// isFloatField reports whether a class of the file declares an attribute of this name as a float.
func isFloatField(p *Pass, n Node) bool {
	type declared string
	name := shape.LastName(n)
	return n.Is(kind.Attribute, kind.SelectorExpression) && memo(p, declared(name), func() bool {
		return words.ContainsAny(p.File.Source, "    "+name+": float", "\t"+name+" float64")
	})
}

// sharesOut is true of money divided by a number, unlike a ratio of two amounts.
func sharesOut(n Node) bool {
	_, operator, parts := shape.Operation(n)
	return operator == "/" && !namesMoney(shape.LastName(parts))
}
