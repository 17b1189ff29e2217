package rules

import (
	"fmt"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var mixedUnits = &Rule{
	Name:      "mixed-units",
	Category:  audit.Precision,
	Severity:  audit.Medium,
	CWE:       682,
	Languages: everyLanguage,
	Doc: audit.Doc{
		What: "Finds a time that is named in one unit and given to a call that takes another, and a bare number " +
			"as a Go duration.",
		Why:     "The wait is a thousand times too long or too short.",
		Example: "time.sleep(delay_ms)",
		Instead: "time.sleep(delay_ms / 1000)",
	},
	Callees: []string{
		"time.", "datetime.", "asyncio.", "context.", "requests.", "httpx.", "subprocess.", "setTimeout", "setInterval",
	},
	RunCall: func(p *Pass, call *shape.Call) {
		given, wanted := timeGivenTo(call)
		if !given.Exists() {
			return
		}
		if conversion := shape.CallAt(given); conversion.Name == "time.Duration" {
			given = conversion.Arg(0)
		}
		unit := unitOf(shape.LastName(given))
		// Go's own code waits for 1 to yield, and for 1e9 as a second.
		if number, _ := shape.NumberLiteral(given); wanted == "nanoseconds" && number > 1 && number <= 1e4 {
			p.Report(given, Note{
				Message: "this is a count of nanoseconds", Fix: "multiply it by time.Second or time.Millisecond",
			})
		} else if unit != "" && unit != wanted && (p.family != golang || given.Parent().Parent() != call.Node) {
			p.Report(given, Note{
				Message: fmt.Sprintf("%s is named in %s, and %s takes %s",
					shape.Brief(given), unit, shape.Brief(call.Callee), wanted),
				Fix: "convert it, or correct its name",
			})
		}
	},
}

// timeGivenTo returns the argument of a call that is a length of time or a moment, and the unit that it must have.
func timeGivenTo(call *shape.Call) (given Node, unit string) {
	switch call.Name {
	case "time.sleep", "asyncio.sleep", "datetime.datetime.fromtimestamp", "datetime.datetime.utcfromtimestamp":
		return call.Arg(0), "seconds"
	case "datetime.timedelta":
		return call.Keyword("seconds"), "seconds"
	case "setTimeout", "setInterval":
		return call.Arg(1), "milliseconds"
	case "time.Sleep", "time.After", "time.NewTicker", "time.NewTimer":
		return call.Arg(0), "nanoseconds"
	case "context.WithTimeout":
		return call.Arg(1), "nanoseconds"
	}
	if words.HasAnyPrefix(call.Name, "requests.", "httpx.", "subprocess.", "asyncio.") {
		return call.Keyword("timeout"), "seconds"
	}
	return Node{}, ""
}

func unitOf(name string) string {
	switch before, last := words.Last(name); {
	case before == "per":
	case words.OneOf(last, "ms", "millis", "milliseconds", "msec"):
		return "milliseconds"
	case words.OneOf(last, "seconds", "secs", "sec") && !words.OneOf(before, "milli", "micro", "nano"):
		return "seconds"
	case words.OneOf(last, "minutes", "hours"):
		return last
	}
	return ""
}
