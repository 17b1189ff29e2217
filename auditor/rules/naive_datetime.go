package rules

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var naiveDatetime = &Rule{
	Name: "naive-datetime", Category: audit.Precision, Severity: audit.Low, Languages: python,
	Doc: audit.Doc{
		What:    "Finds utcnow, local time labelled as UTC, and naive times compared with aware ones.",
		Why:     "A datetime with no zone is read as local time, and cannot be compared with one that has a zone.",
		Example: "now = datetime.datetime.utcnow()",
		Instead: "now = datetime.datetime.now(datetime.timezone.utc)",
	},
	On: []kind.Kind{kind.ComparisonOperator, kind.BinaryOperator},
	Run: func(p *Pass, n Node) {
		left, operator, right := shape.Operation(n)
		if !shape.IsOrdering(operator) && operator != "-" {
			return
		}
		if zone := zoneOf(left); zone != unknownZone && zoneOf(right) != unknownZone && zoneOf(right) != zone {
			p.Report(n, Note{
				Message: "one side has a time zone and the other has none, which raises TypeError",
				Fix:     "give both a zone", Severity: audit.Medium,
			})
		}
	},
	Callees: []string{"datetime."},
	RunCall: func(p *Pass, call *shape.Call) {
		const fix = "use datetime.now(timezone.utc), or pass tz="
		switch call.Name {
		case "datetime.datetime.utcnow", "datetime.datetime.utcfromtimestamp":
			if !shape.MethodCalledOn(call.Node).Keyword("tzinfo").Exists() {
				p.Report(call.Node, Note{
					Message: "this UTC time has no time zone, so it will be read as local",
					Fix:     fix,
				})
			}
		case "datetime.datetime.now", "datetime.datetime.fromtimestamp":
			if zoneOf(call.Node) == naive && isCalledUTC(p, call.Node) {
				p.Report(call.Node, Note{Message: "this is local time, and is taken for UTC", Fix: fix})
			}
		}
	},
}

type zone uint8

const (
	unknownZone zone = iota
	naive
	aware
)

func zoneOf(n Node) zone {
	if !strings.HasPrefix(n.Name(), "datetime.datetime") {
		return unknownZone
	}
	var given Node
	switch call := shape.CallAt(flow.Origin(n)); call.Name {
	case "datetime.datetime.utcnow":
	case "datetime.datetime.now":
		given = call.Argument(0, "tz")
	case "datetime.datetime.fromtimestamp":
		given = call.Argument(1, "tz")
	case "datetime.datetime":
		if given = call.Argument(7, "tzinfo"); call.Spreads() {
			return unknownZone
		}
	default:
		return unknownZone
	}
	if !given.Exists() {
		return naive
	}
	if given.Is(kind.NoneLiteral) || flow.IsParameter(given) {
		return unknownZone
	}
	return aware
}

func isCalledUTC(p *Pass, local Node) bool {
	method := shape.MethodCalledOn(local)
	if method.Method == "astimezone" {
		return false
	}
	return words.Has(method.Keyword("tzinfo").Text(), "utc") ||
		slices.ContainsFunc(namesGivenTo(p, local), func(name string) bool {
			return words.Has(name, "utc") && !words.Has(name, "offset", "local")
		})
}
