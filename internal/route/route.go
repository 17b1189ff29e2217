// Package route tells code from a specification, finds the code's language,
// and parses it.
//
// It errs toward code: broken code is still code, and is rejected, where a
// specification would get a plan.
package route

import (
	"cmp"
	"path"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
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

// Declared returns the language that a sender's word or the file's name gives,
// if any. A language with no parser cannot override a name that has one.
func Declared(name string, language audit.Language) audit.Language {
	label := labelOf(string(language))
	named, byPath := audit.LanguageNamed(label), audit.LanguageOfPath(name)
	if named.Parsed() && byPath != audit.Notebook {
		return named
	}
	if byPath.Parsed() || byPath == audit.Notebook {
		return byPath
	}
	if !isProseLabel(label) {
		return cmp.Or(named, audit.Language(label))
	}
	return byPath
}

// Find routes a text. An error means that its code could not be read.
func Find(in Input) (Route, error) {
	route, err := find(in)
	if in.Mode == audit.ModeSpec {
		// A specification needs no parser, so one that gave up is no loss.
		return Route{Mode: audit.ModeSpec, Pieces: route.Pieces}, nil
	}
	for _, piece := range route.Pieces {
		if piece.File == nil && piece.Lines != nil {
			reason := "there is no parser for " + string(piece.Language)
			route.Gaps = append(route.Gaps, audit.Gap{Line: piece.Lines[0], Reason: reason})
		}
	}
	return route, err
}

func find(in Input) (Route, error) {
	declared := cmp.Or(Declared(in.Path, in.Language), audit.LanguageOfShebang(in.Text))
	saved := in.Path != "" && !in.Pasted
	if declared != "" && audit.LanguageNamed(string(declared)) == "" {
		// A misspelt language must not turn the sentinel off.
		if look := lookAt(in.Text); len(look.votes) > 0 {
			if piece, ok := look.validCode(in.Text); ok {
				return codeRoute([]Piece{piece}), nil
			}
		}
	}
	switch {
	case declared == audit.Notebook || declared == "" && !saved && isNotebook(in.Text):
		return notebook(in.Text)
	case declared != "" && saved:
		return whole(declared, in.Text)
	case declared == "" && in.Path != "" && (!mayBeProse(in.Path) || saved && in.Mode == audit.ModeCode):
		return whole(kindOfFile(in.Path), in.Text)
	}

	return byContent(in, declared)
}

// byContent routes a text that may be fenced code, bare code or prose.
func byContent(in Input, declared audit.Language) (Route, error) {
	fences, outside := splitFences(in.Text)
	certain := in.Mode == audit.ModeCode || audit.LanguageOfPath(in.Path) != ""
	unfenced := in.Text
	if fences != nil {
		unfenced = outside.text()
	} else if certain && declared != "" {
		return whole(declared, in.Text)
	}
	look := lookAt(unfenced)
	if fences != nil && look.isCode() && hasTemplates(cmp.Or(declared, look.candidates(in.Text)[0])) &&
		!strings.Contains(unfenced, "/*") {
		// Read whole, the fences would be template strings, and hide their code.
		pieces, err := fencedPieces(append(fences, fence{body: outside}), declared, false)
		return codeRoute(pieces), err
	}
	if !look.isCode() {
		if pieces, err := fencedPieces(fences, declared, look.prose > 0); err != nil || pieces != nil {
			return codeRoute(pieces), err
		}
	}
	isCode := look.isCode() || certain || declared != "" && (look.weight() > 0 || !look.isSentences())
	switch {
	case isCode && declared != "":
		return whole(declared, in.Text)
	case isCode:
		piece, err := look.parse(in.Text)
		return codeRoute([]Piece{piece}), err
	}
	if piece, ok := look.validCode(in.Text); ok {
		return codeRoute([]Piece{piece}), nil
	}
	return Route{Mode: audit.ModeSpec}, nil
}

func hasTemplates(language audit.Language) bool {
	return language == audit.JavaScript || language == audit.TypeScript || language == audit.TSX
}

func whole(language audit.Language, text string) (Route, error) {
	piece, err := parsed(Piece{Language: language, Source: text})
	return codeRoute([]Piece{piece}), err
}

func codeRoute(pieces []Piece) Route {
	route := Route{Mode: audit.ModeCode, Pieces: pieces}
	if len(pieces) > 0 {
		route.Language = pieces[0].Language
	}
	return route
}

func parsed(piece Piece) (_ Piece, err error) {
	if piece.Language.Parsed() {
		piece.File, err = syntax.Parse(piece.Language, piece.Source)
	}
	return piece, err
}

func (p Piece) isClean() bool { return p.File != nil && len(p.File.Errors) == 0 }

func isProseLabel(label string) bool {
	switch label {
	case "", "auto", "md", "markdown", "txt", "text", "plain", "plaintext", "rst", "adoc", "english":
		return true
	}
	return false
}

// kindOfFile names a file that is not known as source code, such as "yaml".
func kindOfFile(name string) audit.Language {
	kind := audit.Language(strings.ToLower(strings.TrimPrefix(cmp.Or(path.Ext(name), path.Base(name)), ".")))
	if kind.Parsed() { // by its name only, as Dockerfile.python is
		return "other"
	}
	return kind
}

func mayBeProse(name string) bool {
	kind := string(kindOfFile(name))
	if path.Ext(name) == "" {
		return !strings.HasSuffix(kind, "file") // Dockerfile, Makefile and their like
	}
	return isProseLabel(kind)
}
