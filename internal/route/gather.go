package route

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/syntax"
)

// excerpt is lines taken from a text, each with the number that it had there.
type excerpt struct {
	lines   []string
	numbers []int
}

func excerptOf(text string) (all excerpt) {
	for line := range strings.Lines(text) {
		all.add(strings.TrimSuffix(line, "\n"), len(all.lines)+1)
	}
	return all
}

func (e *excerpt) add(line string, number int) {
	e.lines, e.numbers = append(e.lines, line), append(e.numbers, number)
}

func (e *excerpt) extend(more excerpt) {
	e.lines, e.numbers = append(e.lines, more.lines...), append(e.numbers, more.numbers...)
}

// from returns the lines from an index on.
func (e *excerpt) from(first int) excerpt { return excerpt{e.lines[first:], e.numbers[first:]} }

func (e *excerpt) text() string { return strings.Join(e.lines, "\n") + "\n" }

func (e *excerpt) isBlank() bool {
	return !slices.ContainsFunc(e.lines, func(line string) bool { return strings.TrimSpace(line) != "" })
}

func (e *excerpt) piece(name audit.Language) Piece {
	return Piece{Language: name, Source: e.text(), Lines: e.numbers}
}

// gathering collects the code of a text that holds it in several places. Each
// place becomes a block for a parser, or a gap.
type gathering struct {
	// declared is what the sender said the language is.
	declared audit.Language
	blocks   []block
	gaps     []audit.Gap
	// named holds the languages that a gap has named.
	named map[audit.Language]bool
}

type block struct {
	Piece
	// alone is set for a program of its own, which no other block continues.
	alone bool
}

// holdsOtherCode holds for a format whose code is in other languages.
func holdsOtherCode(name audit.Language) bool { return name == patchLabel || isPageLanguage(name) }

// add takes code that goes on from the earlier blocks in its language.
func (g *gathering) add(name audit.Language, code excerpt) {
	switch {
	case code.isBlank():
	case name == patchLabel:
		g.addPatch(code)
	case isPageLanguage(name):
		g.addPage(name, code)
	case languages.Parsed(name):
		g.blocks = append(g.blocks, block{Piece: code.piece(name)})
	default:
		g.addUnparsed(name, code)
	}
}

// addProgram takes code that stands by itself.
func (g *gathering) addProgram(name audit.Language, code excerpt, fragment bool) {
	first := len(g.blocks)
	g.add(name, code)
	for i := range g.blocks[first:] {
		added := &g.blocks[first+i]
		added.alone, added.Fragment = true, added.Fragment || fragment
	}
}

func (g *gathering) addUnparsed(name audit.Language, code excerpt) {
	piece, ok := guessed(name, code.text())
	if ok {
		piece.Lines = code.numbers
	} else {
		piece = code.piece(name)
	}
	g.blocks = append(g.blocks, block{piece, ok})
	if ok && !piece.Fragment || isDataLabel(name) && json.Valid([]byte(piece.Source)) {
		return
	}
	const mostNames = 20 // labels are the sender's own words, and can all differ
	if g.named == nil {
		g.named = map[audit.Language]bool{}
	}
	if !g.named[name] && len(g.named) == mostNames {
		name = "further languages"
	} else {
		g.named[name] = true
	}
	g.skip(code.numbers[0], noParserFor(name))
}

func noParserFor(name audit.Language) string {
	const longest = 40
	short := strings.ToValidUTF8(string(name[:min(len(name), longest)]), "")
	return "there is no parser for " + short + ", so the sentinel and the rules did not read it"
}

func (g *gathering) skip(line int, reason string) {
	g.gaps = append(g.gaps, audit.Gap{Line: line, Reason: reason})
}

// nameStrayCode makes a gap of the first line that looks like code, in text that is passed over as prose.
func (g *gathering) nameStrayCode(prose excerpt) {
	for i, line := range prose.lines {
		if looksLikeCode(line) {
			g.skip(prose.numbers[i], "text that was taken for prose or output looks like code, and was not checked")
			return
		}
	}
}

// route parses the blocks. With no name, the text is in the language of the first.
func (g *gathering) route(name audit.Language) (Route, error) {
	route := Route{Mode: audit.ModeCode, Gaps: g.gaps}
	for _, program := range g.programs() {
		pieces, err := parseTogether(program)
		if errors.Is(err, syntax.ErrLimit) && name == language.HTML { // as a bundle inside a built page is
			gap := audit.Gap{Line: program[0].Lines[0], Reason: "a script is too dense to parse"}
			route.Gaps = append(route.Gaps, gap)
		} else if err != nil {
			return route, err
		}
		route.Pieces = append(route.Pieces, pieces...)
	}
	if route.Language = name; len(route.Pieces) > 0 {
		route.Language = cmp.Or(name, route.Pieces[0].Language)
	}
	return route, nil
}

// programs groups the blocks by language, in the order in which the languages appear.
func (g *gathering) programs() (programs [][]Piece) {
	places := map[audit.Language]int{}
	for _, one := range g.blocks {
		if place, seen := places[one.Language]; seen && !one.alone {
			programs[place] = append(programs[place], one.Piece)
			continue
		}
		if !one.alone {
			places[one.Language] = len(programs)
		}
		programs = append(programs, []Piece{one.Piece})
	}
	return programs
}

// parseTogether reads blocks as one program, so that an import in one reaches
// the next. Blocks that clash are separate programs.
func parseTogether(blocks []Piece) ([]Piece, error) {
	if len(blocks) > 1 {
		var source strings.Builder
		var lines []int
		for _, one := range blocks {
			source.WriteString(one.Source)
			lines = append(lines, one.Lines...)
		}
		joined, err := parsed(Piece{Language: blocks[0].Language, Source: source.String(), Lines: lines})
		if err != nil {
			return nil, err
		}
		if joined.File == nil || joined.isClean() {
			return []Piece{joined}, nil
		}
	}
	for i := range blocks {
		var err error
		if blocks[i], err = parsed(blocks[i]); err != nil {
			return nil, err
		}
	}
	return blocks, nil
}
