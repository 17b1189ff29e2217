package rules

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var elidedCode = &Rule{
	Name:      "elided-code",
	Category:  audit.Stubs,
	Severity:  audit.Medium,
	Blocking:  true,
	CWE:       546,
	Languages: python | script | golang,
	Doc: audit.Doc{
		What:    `Finds "rest unchanged", "your code here" or ... where code should be.`,
		Why:     "Saved to a file, it deletes the code that it stands for.",
		Example: "def update(order):\n    check(order)\n    # ... rest of the function unchanged",
		Instead: "def update(order):\n    check(order)\n    save(order)",
	},
	On: []kind.Kind{kind.Ellipsis},
	Run: func(p *Pass, n Node) {
		statement := n.Parent()
		amongCode := statement.Next().Exists() || statement.Prev().Exists() && !isFiller(statement.Prev())
		switch {
		case !shape.IsDiscarded(n):
		case amongCode && statement.Parent().Parent().IsFunction():
			p.Report(n, elisionNote)
		case amongCode,
			statement.Parent().Parent().Is(kind.ForStatement, kind.WhileStatement, kind.IfStatement,
				kind.ElifClause, kind.ElseClause,
				kind.WithStatement) && shape.FrameOf(n).IsFunction():
			p.Report(n, elisionNote.doubted()) // some write it for pass
		}
	},
	RunFile: func(p *Pass) {
		for i := range p.File.Comments {
			checkElision(p, i)
		}
	},
}

func checkElision(p *Pass, i int) {
	comment := p.File.Comments[i]
	onlyDots := words.OneOf(comment.Text, "# ...", "// ...")
	if !onlyDots && !marksElision(comment.Text) || isInParagraph(p, i) || isAnsweredPrompt(p, comment) {
		return
	}
	// Without dots, "same as before" and "rest of the file" may describe the code beside them.
	alone := words.OneOf(shape.CodeBefore(p.File, comment), "", "pass", "...")
	explicit := words.ContainsAny(comment.Text, "...", "…") &&
		(alone || words.Has(comment.Text, "rest", "existing", "code")) ||
		words.Has(comment.Text, "unchanged", "omitted", "brevity", "your", "goes", "remain", "remains")
	if explicit && !onlyDots {
		p.reportComment(comment, elisionNote)
	} else if alone && !p.isTest() {
		p.reportComment(comment, elisionNote.doubted())
	}
}

// isAnsweredPrompt reports whether a remark asks for code, as "your code here" does, and the code is there.
func isAnsweredPrompt(p *Pass, comment syntax.Comment) bool {
	if !words.Has(comment.Text, "here") || words.Has(comment.Text, "rest", "remainder", "remaining", "other",
		"existing", "previous", "original", "unchanged", "same", "omitted", "brevity") {
		return false
	}
	if beside := shape.CodeBefore(p.File, comment); beside != "" && !strings.HasSuffix(beside, ":") &&
		!strings.HasSuffix(beside, "{") {
		return doesWork(shape.StatementOf(shape.NodeFrom(p.File, p.File.LineStart(p.File.LineAt(comment.Start)))))
	}
	next := shape.NodeFrom(p.File, comment.End)
	indent := func(offset int) int {
		line := p.File.LineText(p.File.LineAt(offset))
		return len(line) - len(strings.TrimLeft(line, " \t"))
	}
	if next.Kind() == kind.Token ||
		p.family == python && next.Exists() && indent(next.Start()) < indent(comment.Start) {
		return false // the block ends here
	}
	for seen := 0; seen < shape.MostBindings && next.Exists() && !doesWork(next); seen++ {
		next = next.Next()
	}
	return next.Exists()
}

// doesWork is false of what a template holds before anyone has filled it in.
func doesWork(statement Node) bool {
	if statement.Is(kind.ExpressionStatement) && statement.Child(0).Is(kind.Assignment) {
		statement = statement.Child(0)
	}
	if _, value := shape.NamedValue(statement); value.Exists() {
		return !value.Is(kind.Ellipsis, kind.NoneLiteral) && !shape.IsScalar(value)
	}
	if !statement.Is(kind.ReturnStatement) {
		return statement.Exists() && !isFiller(statement) && failureOf(statement) == noPlaceholder
	}
	computed := func(n Node) bool { return n.IsUse() && n.Parent() != statement && !n.Parent().Is(kind.ExpressionList) }
	return shape.Glance(statement, computed).Exists()
}

var elisionNote = Note{Message: "code has been left out here", Fix: "write out the whole of the code"}

// The parts of the phrases below.
const (
	codeWord = `(code|file|functions?|methods?|class|classes|implementation|logic|imports|module|component|` +
		`routes|handlers|endpoints|tests|script|body|program)`
	restWords = `(the |all |your |keep |keep the )?(rest|remainder|remaining|other|existing|previous)` +
		`( of)?( the| your| this)?( \w+){0,2}`
	sameWords = `((is|are|remains?|stays?|left) )?(unchanged|the same|same|as is|(same |the same )?as (before|above)|` +
		`omitted|elided|not shown)( for brevity)?( here| below| above)?`
)

var (
	isElision = matchesOne(
		restWords+` `+codeWord+`,? (`+sameWords+`|(goes |go |continues? )?here)`,
		`(the )?(rest|remainder) of (the |your |this )?(\w+ )?`+codeWord,
		`(the )?(rest|remainder) of (the |your |this )?(\w+ ){1,2}`+
			`((is|are|remains?|stays?) )?(unchanged|(the )?same as before)`,
		`(the )?(rest|remainder|everything else|code|implementation)( is| of it)? `+sameWords,
		`(same|unchanged) (as|from) before`,
		`.*(omitted|truncated|elided|skipped) for brevity`,
		`((add|insert|put|write|implement) )?your( \w+){0,2} (code|logic|implementation|solution) (goes )?here`,
		`(add |insert |implement |write )?(the |actual )?(code|logic|implementation) (goes )?here`,
		`(\w+ ){1,2}(logic|code) goes here`,
		`keep (the |your )?(existing|previous|original)( \w+)? `+codeWord,
	)
	isElisionAfterDots = matchesOne(
		`(\w+ )?`+codeWord+` `+sameWords,
		`(`+restWords+`|(the )?original( \w+){0,2})( `+sameWords+`)?`,
		`(\w+ ){1,5}(similarly|likewise|etc)`,
		sameWords+`|more `+codeWord+`|and so on`,
	)
)

// matchesOne returns a test of a whole phrase. The patterns stay apart, since a large one takes megabytes to run.
func matchesOne(patterns ...string) func(phrase string) bool {
	compiled := sync.OnceValue(func() (all []*regexp.Regexp) {
		for _, pattern := range patterns {
			all = append(all, regexp.MustCompile(`^(?:`+strings.ReplaceAll(pattern, "(", "(?:")+`)$`))
		}
		return all
	})
	return func(phrase string) bool {
		return slices.ContainsFunc(compiled(), func(pattern *regexp.Regexp) bool { return pattern.MatchString(phrase) })
	}
}

func marksElision(comment string) bool {
	const longest = 100
	if len(comment) > longest {
		return false
	}
	text := strings.TrimFunc(comment, isMark)
	dotted := words.HasAnyPrefix(strings.TrimLeftFunc(comment, opensRemark), "...", "…")
	// Few comments get past this, so the patterns are seldom compiled.
	if !dotted && !words.Has(text[:min(len(text), len("the remainder"))], "rest", "remainder", "keep") &&
		!words.Has(text[strings.LastIndexByte(text, ' ')+1:],
			"same", "unchanged", "brevity", "here", "omitted", "elided", "before", "above", "below", "shown", "is") {
		return false
	}
	phrase := strings.Join(strings.FieldsFunc(strings.ToLower(text), isMark), " ")
	return words.Has(phrase, "rest", "remainder", "remaining", "other", "existing", "previous", "original", "same",
		"unchanged", "brevity", "code", "logic", "implementation", "solution", "omitted", "more", "so", "similarly",
		"likewise", "etc") && (isElision(phrase) || dotted && isElisionAfterDots(phrase))
}

// isInParagraph reports whether a comment goes on from prose on the line before, as a wrapped sentence or an
// example does.
func isInParagraph(p *Pass, i int) bool {
	comments := p.File.Comments
	follows := func(i int) bool {
		if i == 0 {
			return false
		}
		between := p.File.Source[comments[i-1].End:comments[i].Start]
		return strings.TrimSpace(between) == "" && strings.Count(between, "\n") == 1 &&
			!marksElision(comments[i-1].Text)
	}
	// In a body, one line may name a step and the next elide it.
	endsStep := words.HasAnyPrefix(comments[i].Text, "# ... ", "// ... ") && !follows(max(i-1, 0)) &&
		comments[i].Start > p.File.LineStart(p.File.LineAt(comments[i].Start))
	return follows(i) && !endsStep
}

func opensRemark(r rune) bool {
	return r == '#' || r == ' ' || r == '/' || r == '*' || r == '(' || r == '['
}

func isMark(r rune) bool {
	switch r {
	case ')', ']', '<', '>', '.', ':', '-', '!', '\t', '\n', '…':
		return true
	}
	return opensRemark(r)
}
