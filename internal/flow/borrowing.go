package flow

import (
	"slices"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// IsOnlyBorrowed reports whether a use of a handle is sure neither to close it nor to pass it to a new owner.
func (f *Facts) IsOnlyBorrowed(use Node) bool {
	if method := shape.MethodCalledOn(use); method.Exists() {
		if words.OneOf(method.Method, "cursor", "execute", "makefile", "getresponse") {
			return !outlivesFunction(method.Node)
		}
		return !words.OneOf(method.Method, "close", "Close", "__enter__", "__exit__", "fileno", "detach", "Fd", "Next",
			"createReadStream", "createWriteStream", "readLines", "readableWebStream")
	}
	if _, member := shape.Consumer(use).Member(); member.Exists() {
		// A method that is not called here takes the handle with it.
		return shape.IsDiscarded(shape.Consumer(use)) ||
			!words.OneOf(member.Text(), "close", "Close", "buffer", "raw", "fd") &&
				!words.HasAnyPrefix(member.Text(), "read", "write", "send", "recv", "Read", "Write")
	}
	taker := shape.CallTaking(use)
	switch taker.Name {
	case "json.load", "json.dump", "pickle.load", "pickle.dump", "yaml.load", "yaml.safe_load", "yaml.dump",
		"yaml.safe_dump", "tomllib.load", "print", "list", "set", "sorted", "next", "shutil.copyfileobj",
		"io.ReadAll", "io/ioutil.ReadAll", "io.Copy", "fmt.Fprintf", "fmt.Fprintln":
		return true
	case "csv.reader", "csv.DictReader", "csv.writer", "csv.DictWriter", "enumerate", "bufio.NewScanner",
		"encoding/json.NewDecoder", "encoding/json.NewEncoder":
		return !outlivesFunction(taker.Node)
	}
	if shape.IsIterated(use) {
		comprehension := use.Parent().Parent()
		return !comprehension.Is(kind.GeneratorExpression) || shape.CallTaking(comprehension).Exists()
	}
	return taker.Method == "join" && taker.Receiver.IsText() ||
		taker.Arg(0) == use && f.onlyBorrowsFirst(CalledFunction(&taker))
}

// onlyBorrowsFirst reports whether a plain function of this file only borrows its first argument.
func (f *Facts) onlyBorrowsFirst(function *syntax.Function) bool {
	type borrows *syntax.Function
	return function != nil && len(function.Parameters) > 0 && function.Class == "" &&
		Follow(f, borrows(function), func() bool {
			return !f.IsGenerator(function) &&
				!slices.ContainsFunc(UsesOf(function.Parameters[0].Target.Symbol()), func(use Node) bool {
					return shape.FrameOf(use) != function.Node || !f.IsOnlyBorrowed(use)
				})
		})
}

// outlivesFunction reports whether something that reads from a handle may be returned or stored.
func outlivesFunction(wrapper Node) bool {
	usedUp := func(n Node) bool {
		return shape.IsDiscarded(n) || shape.IsIterated(n) || shape.IsDereferenced(n) ||
			shape.MethodCalledOn(n).Exists() ||
			words.OneOf(shape.CallTaking(n).Name, "list", "next", "dict", "sorted")
	}
	name := AssignedName(wrapper)
	if !name.Exists() {
		return !usedUp(wrapper)
	}
	return slices.ContainsFunc(UsesOf(name.Symbol()), func(use Node) bool {
		return !usedUp(use) || shape.FrameOf(use) != shape.FrameOf(name)
	})
}
