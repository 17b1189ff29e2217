package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/llm"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// code is a submission, cut into units.
type code struct {
	sheets []*sheet
	units  []*unit
	// definitions and users are by name. A member's name starts with a dot.
	definitions map[string][]*definition
	users       map[string][]*unit
	labels      map[string]int
}

// unit is what is reviewed and cached as one: a function, the code between
// functions, or a window on something longer.
type unit struct {
	// label is the model's name for it, unique in the submission.
	label  string
	sheet  *sheet
	lines  excerpt
	digest string
	// function is nil for other code.
	function *syntax.Function
	// partial marks a window, and leadIn is the lines that it cannot be read without.
	partial bool
	leadIn  excerpt
	// losses are what the change removed from it.
	losses []loss
}

// tokens is the room that the unit takes in a prompt.
func (u *unit) tokens() int { return u.lines.tokens() + llm.Tokens(u.removedNote()) }

func (u *unit) caption() string { return caption(u.partial) }

func caption(partial bool) string {
	if partial {
		return "One part of longer code. Do not fault it for what may be in another part:\n"
	}
	return "Code:\n"
}

// touches counts the comments and blank lines within a function as part of it.
func (u *unit) touches(changed audit.LineSet) bool {
	if changed == nil || len(u.losses) > 0 {
		return true
	}
	if u.function != nil || u.sheet.File == nil {
		return changed.Touches(u.lines[0].submitted(), u.lines[len(u.lines)-1].submitted())
	}
	isChanged := func(l line) bool { return !l.gap && changed.Touches(l.submitted(), l.submitted()) }
	return slices.ContainsFunc(u.lines, isChanged)
}

func (u *unit) hasComments() bool {
	return u.function != nil && slices.ContainsFunc(u.lines, func(l line) bool { return u.sheet.hasComment(l.number) })
}

// split cuts the pieces into units of at most limit tokens.
func split(pieces []Piece, limit int, showComments bool) (*code, error) {
	c := &code{definitions: map[string][]*definition{}, users: map[string][]*unit{}, labels: map[string]int{goalKey: 1}}
	for i, piece := range pieces {
		s := newSheet(piece, i, showComments)
		c.sheets = append(c.sheets, s)
		var err error
		if piece.File == nil {
			// Short windows, so that an edit sends little back to the model.
			err = c.add(unit{label: "code", sheet: s, lines: s.all()}, min(limit, 1500), limit)
		} else {
			err = c.addParsed(s, limit)
		}
		if err != nil {
			return nil, err
		}
	}
	c.link()
	return c, nil
}

func (s *sheet) all() excerpt { return s.excerpt(1, len(s.bare)) }

// span is the lines of one function, and of any that share a line with it.
type span struct {
	function    *syntax.Function
	first, last int
}

func (c *code) addParsed(s *sheet, limit int) error {
	spans := s.spans(limit)
	for _, one := range spans {
		lines := s.excerpt(one.first, one.last)
		whole := unit{label: labelOf(one.function), sheet: s, lines: lines, function: one.function}
		if err := c.add(whole, limit, limit); err != nil {
			return err
		}
	}
	rest := s.outside(spans)
	c.define(s, spans, rest)
	// Imports, class headers and closing marks are seen as the context of functions.
	imports, headers := s.scaffolding(spans)
	if len(spans) > 0 {
		rest = slices.DeleteFunc(slices.Clone(rest), func(l line) bool { return imports[l.number] && !l.gap })
		holdsCode := func(l line) bool { return !headers[l.number] && strings.ContainsFunc(l.text, isWord) }
		if !slices.ContainsFunc(rest, holdsCode) {
			return nil
		}
	}
	// One gap for a run of functions, so that adding one leaves this unit as it was.
	rest = slices.CompactFunc(slices.Clone(rest), func(a, b line) bool { return a.gap && b.gap })
	rest = slices.DeleteFunc(rest, func(l line) bool { return l.gap && l.indent() == "" })
	return c.add(unit{label: "top level", sheet: s, lines: rest}, limit, limit)
}

// spans picks the outermost functions. It passes over a lambda of one line, and
// looks inside a callback too long to review, which is a module in all but name.
func (s *sheet) spans(limit int) []span {
	var spans []span
	for _, function := range s.File.Functions() {
		first, last := function.FirstLine(), function.LastLine()
		end := 0
		if len(spans) > 0 {
			end = spans[len(spans)-1].last
		}
		switch {
		case first <= end:
			spans[len(spans)-1].last = max(last, end)
		case function.Name == "" && (first == last || s.excerpt(first, last).tokens() > limit):
		default:
			for first-1 > end && s.hasComment(first-1) && !s.hasCode(first-1) {
				first--
			}
			spans = append(spans, span{function, first, last})
		}
	}
	return spans
}

// outside is the lines that are in no span, with a gap for each span.
func (s *sheet) outside(spans []span) excerpt {
	var lines excerpt
	next := 1
	for _, one := range spans {
		gap := s.excerpt(one.function.FirstLine(), one.function.FirstLine())[0].asGap()
		gap.number, next, lines = one.last, one.last+1, append(lines, s.excerpt(next, one.first-1)...)
		lines = append(lines, gap)
	}
	return append(lines, s.excerpt(next, len(s.bare))...)
}

func (s *sheet) scaffolding(spans []span) (imports, headers map[int]bool) {
	imports, headers = map[int]bool{}, map[int]bool{}
	for statement := range s.File.Root().Children() {
		alone := statement.Prev().EndLine() != statement.Line() && statement.Next().Line() != statement.EndLine()
		if alone &&
			statement.Is(kind.ImportStatement, kind.ImportFromStatement, kind.FutureImportStatement,
				kind.ImportDeclaration, kind.PackageClause) {
			for number := statement.Line(); number <= statement.EndLine(); number++ {
				imports[number] = true
			}
		}
	}
	for _, one := range spans {
		if class := one.function.ClassNode; class.Exists() {
			headers[class.Line()] = true
		}
	}
	return imports, headers
}

func labelOf(function *syntax.Function) string {
	if function.Name == "" {
		words := strings.Fields(plain(function.Node.File().QuoteLine(function.FirstLine())))
		return "callback in " + strings.Join(words[:min(len(words), 3)], " ")
	}
	if function.Class != "" {
		return function.Class + "." + function.Name
	}
	return function.Name
}

// add appends the unit, as windows if it is longer than target.
func (c *code) add(whole unit, target, limit int) error {
	parts, err := windows(whole.lines, target, limit)
	for i, lines := range parts {
		part := whole
		part.lines, part.partial, part.digest = lines, len(parts) > 1, llm.Digest(lines.String())
		if i > 0 {
			const overlap = 6
			before := parts[i-1]
			part.leadIn = slices.Concat(whole.lines[:1], before[max(len(before)-overlap, 0):])
		}
		part.label = c.uniqueLabel(whole.label)
		c.units = append(c.units, &part)
	}
	return err
}

// uniqueLabel keeps to characters that every server's grammar takes in a key.
func (c *code) uniqueLabel(label string) string {
	label = strings.Map(func(r rune) rune {
		if isWord(r) || r == '.' || r == ' ' {
			return r
		}
		return -1
	}, label)
	label = cmp.Or(clipRunes(label, 48), "function")
	if c.labels[label]++; c.labels[label] > 1 {
		return fmt.Sprintf("%s (%d)", label, c.labels[label])
	}
	return label
}

// whole is all the code.
func (c *code) whole() excerpt {
	var lines excerpt
	for _, s := range c.sheets {
		lines = append(lines, s.all()...)
	}
	return lines
}

// outline is the code without the bodies of its functions, or where there is no
// parser, its lines that are indented least.
func (c *code) outline() excerpt {
	var lines excerpt
	for _, u := range c.units {
		if u.function != nil {
			lines = append(append(lines, u.sheet.classHeader(u.function)...), u.sheet.signature(u.function)...)
			continue
		}
		for _, one := range u.lines {
			if indent := one.indent(); len(indent) <= 4 && strings.Count(indent, "\t") <= 1 &&
				strings.ContainsFunc(one.text, isWord) {
				lines = append(lines, one)
			}
		}
	}
	return inSourceOrder(lines)
}
