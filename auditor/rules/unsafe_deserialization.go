package rules

import (
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var unsafeDeserialization = &Rule{
	Name:      "unsafe-deserialization",
	Category:  audit.Security,
	Severity:  audit.High,
	Blocking:  true,
	CWE:       502,
	Languages: python,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds pickle, marshal, shelve and YAML loaders that can build any object.",
		Why:     "Whoever writes the data can run code in this process.",
		Example: "settings = yaml.load(text, Loader=yaml.Loader)",
		Instead: "settings = yaml.safe_load(text)",
	},
	RunCall: func(p *Pass, call *shape.Call) {
		switch call.Name {
		case "yaml.load", "yaml.load_all", "yaml.unsafe_load", "yaml.unsafe_load_all":
			loader := call.Argument(1, "Loader")
			if !loader.Exists() && !call.Spreads() ||
				loader.Refers("yaml.Loader", "yaml.CLoader", "yaml.UnsafeLoader", "yaml.CUnsafeLoader") {
				p.Report(call.Node, runsCodeNote(call, "use yaml.safe_load"))
			}
			return
		case "pickle.loads", "pickle.load", "pickle.Unpickler", "marshal.loads", "marshal.load", "shelve.open",
			"dill.loads", "dill.load", "cloudpickle.loads", "jsonpickle.decode", "joblib.load", "pandas.read_pickle":
		case "torch.load", "numpy.load":
			if !call.Keyword("weights_only").Is(kind.False) && !call.Keyword("allow_pickle").Is(kind.True) {
				return
			}
		default:
			return
		}
		data := flow.Origin(call.Arg(0))
		if shape.CallAt(data).Method == "dumps" ||
			checksSignature(p, shape.FrameOf(call.Node)) { // the program's own data
			return
		}
		note := runsCodeNote(call, "use JSON for anything that others can write")
		// A program's own cache is a fair use, and the file does not show whose the data is.
		if !p.FromRequest(data) && !shape.Glance(data, namesOutsideData).Exists() {
			note = note.doubted()
		}
		p.Report(call.Node, note)
	},
}

func runsCodeNote(call *shape.Call, fix string) Note {
	return Note{Message: shape.Brief(call.Callee) + " lets the data run code", Fix: fix}
}

func namesOutsideData(n Node) bool {
	return n.Is(kind.Identifier) && words.Has(n.Text(), "cookie", "cookies", "upload", "uploaded", "untrusted")
}

func checksSignature(p *Pass, function Node) bool {
	type signed Node
	return memo(
		p,
		signed(function),
		func() bool { return function.IsFunction() && strings.Contains(function.Text(), "compare_digest(") },
	)
}
