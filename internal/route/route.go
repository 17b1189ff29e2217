// Package route tells code from a specification, finds the code's language,
// and parses it.
//
// It errs toward code: broken code is still code, and is rejected, where a
// specification would get a plan. Code that it hands to no parser, it names.
package route

import (
	"cmp"
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/syntax"
)

// Input is text with LF line ends, and what its sender said of it.
type Input struct {
	Text     string
	Path     string
	Language audit.Language
	Mode     audit.Mode
	// Pasted marks text that is not a file on disk, and so may be wrapped in
	// fences whatever its Path says.
	Pasted bool
}

// Route is where a text goes, with the code that it holds.
type Route struct {
	Mode     audit.Mode
	Language audit.Language
	Pieces   []Piece
	// Gaps name each place that holds code which no parser was given, by its line
	// in the text as submitted. Their Path is empty. A text that is all in one
	// language with no parser has no gap: its one piece has no File.
	Gaps []audit.Gap
}

// Piece is code in one language.
type Piece struct {
	Language audit.Language
	Source   string
	// File is nil for a language with no parser.
	File *syntax.File
	// Lines holds the submitted line of each line of Source. It is nil where
	// Source is the whole text.
	Lines []int
	// Cell marks the cells of a notebook.
	Cell bool
	// Fragment marks code that need not be valid by itself, such as the lines of a
	// patch, or a script in a page's template.
	Fragment bool
}

// SubmittedLine turns a line of Source into a line of the text as submitted.
func (p Piece) SubmittedLine(line int) int {
	if p.Lines == nil || line < 1 {
		return line
	}
	return p.Lines[min(line, len(p.Lines))-1]
}

// Place moves a finding from Source to the text as submitted. Columns are
// dropped there, since a fence's margin or a notebook's JSON shifts them.
func (p Piece) Place(finding *audit.Finding) {
	if p.Lines != nil {
		finding.Line = p.SubmittedLine(finding.Line)
		finding.Span = audit.Span{EndLine: p.SubmittedLine(finding.EndLine)}
	}
}

// Find routes a text. An error means that its code could not be read.
func Find(in Input) (Route, error) {
	route, err := find(in)
	if in.Mode == audit.ModeSpec {
		// A specification needs no parser, so one that gave up is no loss.
		return Route{Mode: audit.ModeSpec, Pieces: route.Pieces}, nil
	}
	if languages.IsLoose(in.Path) {
		for i := range route.Pieces {
			route.Pieces[i].Fragment = true
		}
	}
	return route, err
}

func find(in Input) (Route, error) {
	declared := cmp.Or(Declared(in.Path, in.Language), languages.OfShebang(in.Text))
	saved := in.Path != "" && !in.Pasted
	// What a sender calls a text is a weaker word than the name of a file on disk.
	mayBeMisnamed := !saved || declared != "" && languages.OfPath(in.Path) == ""
	switch {
	case declared == audit.Notebook, mayBeMisnamed && isNotebook(in.Text):
		return notebook(in.Text)
	case mayBeMisnamed && isPage(in.Text) && (declared == "" || hasTemplates(declared)):
		return whole(language.HTML, in.Text)
	case declared != "" && saved:
		return whole(declared, in.Text)
	case declared == "" && in.Path != "" && (!mayBeProse(in.Path) || saved && in.Mode == audit.ModeCode):
		return whole(kindOfFile(in.Path), in.Text)
	case declared == "" && isPatch(in.Text):
		return whole(patchLabel, in.Text)
	}
	return byContent(in, declared)
}

// byContent routes a text that may be fenced code, bare code or prose.
func byContent(in Input, declared audit.Language) (Route, error) {
	certain := in.Mode == audit.ModeCode || languages.OfPath(in.Path) != ""
	fences, outside := splitFences(in.Text)
	if fences == nil {
		if certain && declared != "" || declared == patchLabel {
			return whole(declared, in.Text)
		}
		return unfenced(in.Text, lookAt(in.Text), declared, certain)
	}
	look := lookAt(outside.text())
	if piece, ok := look.quotingItsFences(in.Text, declared, certain); ok {
		return codeRoute(piece), nil
	}
	found := gathering{declared: declared}
	switch {
	case certain && declared != "" && !languages.Parsed(declared) && look.weight() > 0:
		return whole(declared, in.Text) // with no parser, nothing can tell that its strings hold no fence
	case !look.isCode():
		if found.addFences(fences, look.prose > 0) {
			found.nameStrayCode(outside)
			return found.route("")
		}
	case hasTemplates(cmp.Or(declared, look.candidates(in.Text)[0])):
		// Read whole, the fences would be template strings, and hide their code.
		found.addFences(append(fences, fence{body: outside}), false)
		return found.route("")
	}
	return unfenced(in.Text, look, declared, certain)
}

// unfenced routes a text that is all code or all prose.
func unfenced(text string, look look, declared audit.Language, certain bool) (Route, error) {
	isCode := look.isCode() || certain || declared != "" && (look.weight() > 0 || !look.isSentences())
	switch {
	case isCode && declared != "":
		return whole(declared, text)
	case isCode:
		piece, err := look.parse(text)
		if err == nil && piece.File == nil {
			return whole(piece.Language, text)
		}
		return codeRoute(piece), err
	}
	if piece, ok := look.validCode(text); ok {
		return codeRoute(piece), nil
	}
	return Route{Mode: audit.ModeSpec}, nil
}

// hasTemplates holds for a language whose strings may stand in backticks and hold code.
func hasTemplates(name audit.Language) bool {
	return slices.Contains(languages.Of(name).Marks(), language.LongQuote("`"))
}

// whole routes a text that is all in one language.
func whole(name audit.Language, text string) (Route, error) {
	if holdsOtherCode(name) {
		var found gathering
		found.add(name, excerptOf(text))
		return found.route(name)
	}
	// A misspelt or unknown name must not turn the sentinel off.
	if piece, ok := guessed(name, text); ok {
		route := codeRoute(piece)
		if piece.Fragment {
			route.Gaps = []audit.Gap{{Reason: noParserFor(name)}}
		}
		return route, nil
	}
	piece, err := parsed(Piece{Language: name, Source: text})
	return codeRoute(piece), err
}

func codeRoute(piece Piece) Route {
	return Route{Mode: audit.ModeCode, Language: piece.Language, Pieces: []Piece{piece}}
}

func parsed(piece Piece) (_ Piece, err error) {
	if parser, ok := languages.Parser(piece.Language); ok && piece.File == nil {
		piece.File, err = syntax.ParseAs(parser.Dialect(), piece.Source)
	}
	return piece, err
}

func (p Piece) isClean() bool { return p.File != nil && len(p.File.Errors) == 0 }
