package witness

import (
	"slices"
	"strings"
	"unicode"

	"github.com/auditgate/auditgate/auditor/review"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// subject is a function, with the words that say what it must do.
type subject struct {
	function *syntax.Function
	line     int
	goal     string
	// advises marks a goal that is only the function's own docstring, which can never block.
	advises bool
}

// subjectsOf picks the changed functions that the goal is about.
func subjectsOf(b *Bench, request review.Request) []subject {
	var all []subject
	for _, function := range b.program.Syntax.Functions() {
		if function.Name != "" && b.program.Function(function.Name) == function && givesAValue(function) {
			line := b.program.SubmittedLine(function.Node.Line())
			all = append(all, subject{function: function, line: line, goal: strings.TrimSpace(request.Goal)})
		}
	}
	if strings.TrimSpace(request.Goal) == "" {
		all = documented(b, all)
	} else {
		all = named(b, all)
	}
	all = slices.DeleteFunc(all, func(s subject) bool {
		return request.Changed != nil && !slices.ContainsFunc(b.withCallees(s.function), func(name string) bool {
			reached := b.program.Function(name)
			first, last := b.program.SubmittedLine(reached.FirstLine()), b.program.SubmittedLine(reached.LastLine())
			return request.Changed.Touches(first, last)
		})
	})
	if len(all) > 1 && all[0].advises { // advice is not worth a long wait
		return all[:1]
	}
	return all
}

// givesAValue holds for a function whose work shows in what it returns for its arguments.
func givesAValue(function *syntax.Function) bool {
	if len(function.Parameters) == 0 {
		return false
	}
	if !function.Body.Is(kind.Block, kind.StatementBlock) { // an arrow function's expression
		return function.Body.Exists()
	}
	for node := range function.Body.Descendants() {
		if node.Is(kind.ReturnStatement) && node.ChildCount() > 0 {
			return true
		}
	}
	return false
}

// named keeps the functions that the goal writes as code, or else the one that all the others serve.
func named(b *Bench, all []subject) []subject {
	inGoal := slices.DeleteFunc(slices.Clone(all), func(s subject) bool { return !isNamedIn(s.goal, s.function.Name) })
	if len(inGoal) > 0 {
		return inGoal
	}
	for _, s := range all {
		served := b.withCallees(s.function)
		if !slices.ContainsFunc(
			all,
			func(other subject) bool { return !slices.Contains(served, other.function.Name) },
		) {
			return []subject{s}
		}
	}
	return nil
}

// isNamedIn takes a name that is also a plain word, such as "total", only where it is marked as code.
func isNamedIn(goal, name string) bool {
	inName := func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	isWord := !strings.ContainsFunc(name[1:], func(r rune) bool { return !unicode.IsLower(r) })
	return slices.Contains(strings.FieldsFunc(goal, func(r rune) bool { return !inName(r) }), name) &&
		(!isWord || strings.Contains(goal, name+"(") || strings.Contains(goal, "`"+name+"`"))
}

// documented lets a docstring stand in for the goal, in a file that an agent handed in and will read advice on.
func documented(b *Bench, all []subject) []subject {
	const leastWords = 6
	for i := range all {
		if first := all[i].function.Body.Child(0); b.change.Partial && first.Is(kind.ExpressionStatement) {
			all[i].goal, _ = first.Child(0).Constant()
			all[i].advises = true
		}
	}
	return slices.DeleteFunc(all, func(s subject) bool { return len(strings.Fields(s.goal)) < leastWords })
}

// signature is the function as far as its body.
func (s subject) signature() string {
	source := s.function.Node.File().Source
	start := s.function.Node.Start()
	if !strings.Contains(source[start:s.function.Body.Start()], s.function.Name) { // named by its declaration
		start = s.function.Whole.Start()
	}
	signature := []byte(source[start:s.function.Body.Start()])
	for _, comment := range s.function.Node.File().Comments { // a comment could plead with the model
		for at := max(comment.Start, start); at < min(comment.End, start+len(signature)); at++ {
			signature[at-start] = ' '
		}
	}
	return strings.TrimSpace(string(signature))
}
