package route

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/audit"
)

// fence is one fenced block of Markdown.
type fence struct {
	label string
	body  excerpt
}

// excerpt is lines taken from a text, each with the number that it had there.
type excerpt struct {
	lines   []string
	numbers []int
}

func (e *excerpt) add(line string, number int) {
	e.lines, e.numbers = append(e.lines, line), append(e.numbers, number)
}

func (e *excerpt) text() string { return strings.Join(e.lines, "\n") + "\n" }

func (e *excerpt) piece(language audit.Language) Piece {
	return Piece{Language: language, Source: e.text(), Lines: e.numbers}
}

var fenceLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("^([ \t>]*(?:[-*+] +|\\d+[.)] +)?)(```+|~~~+)([^`]*)$")
})

// labelOf takes a fence's language from its info string, which may be "Python3",
// "{.py}", "python title=x" or a file's name such as "12:14:src/app.py".
func labelOf(info string) string {
	words := strings.FieldsFunc(
		strings.ToLower(info),
		func(r rune) bool { return strings.ContainsRune(" \t{}:,=\"", r) },
	)
	if len(words) == 0 {
		return ""
	}
	for _, name := range []string{strings.Trim(words[0], ".0123456789"), path.Ext(words[0]), path.Ext(words[len(words)-1])} {
		if name = strings.TrimPrefix(name, "."); audit.LanguageNamed(name) != "" {
			return name
		}
	}
	switch words[0] {
	case "pycon", "ipython", "ipython3":
		return string(audit.Python)
	case "code", "console", "terminal", "shell-session":
		return ""
	}
	return words[0]
}

// typed is what was typed in a transcript, without the prompts and the output.
// Any other excerpt comes back as it is.
func (e *excerpt) typed() (_ excerpt, language audit.Language) {
	var prompts []string
	switch text := strings.TrimSpace(e.text()); {
	case strings.HasPrefix(text, ">>> "):
		language, prompts = audit.Python, []string{">>> ", "... "}
	case strings.HasPrefix(text, "$ "):
		language, prompts = audit.Shell, []string{"$ "}
	default:
		return *e, ""
	}
	var typed excerpt
	continued := false
	for i, line := range e.lines {
		for _, prompt := range prompts {
			if command, ok := strings.CutPrefix(strings.TrimLeft(line, " "), prompt); ok {
				line, continued = command, true
				break
			}
		}
		if continued {
			typed.add(line, e.numbers[i])
			continued = strings.HasSuffix(line, `\`)
		}
	}
	return typed, language
}

// placeholder is the <file name> of a usage line, which a shell cannot parse.
var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([ =/:])<(\w[\w ./-]*\w)>`) })

// splitFences is more lenient than CommonMark, where indentation or an HTML tag
// would hide a fence. One that is never closed runs to the end.
func splitFences(text string) (fences []fence, outside excerpt) {
	if !strings.Contains(text, "```") && !strings.Contains(text, "~~~") {
		return nil, outside
	}
	fences, outside = scanFences(text)
	return withNested(fences), outside
}

func scanFences(text string) (fences []fence, outside excerpt) {
	var margin, marker string
	number := 0
	for line := range strings.Lines(text) {
		number++
		line = strings.TrimSuffix(line, "\n")
		if marker == "" {
			if open := fenceLine().FindStringSubmatch(line); open != nil {
				margin, marker = open[1], open[2]
				fences = append(fences, fence{label: labelOf(open[3])})
			} else if f, ok := oneLineFence(line, number); ok {
				fences = append(fences, f)
			} else {
				outside.add(line, number)
			}
			continue
		}
		line = withoutMargin(line, margin)
		if closes(line, marker) {
			marker = ""
		} else {
			fences[len(fences)-1].body.add(line, number)
		}
	}
	return fences, outside
}

// oneLineFence is "```python x = 1```", as a sender who loses line ends writes it.
func oneLineFence(line string, number int) (f fence, ok bool) {
	inner, opened := strings.CutPrefix(line, "```")
	inner, closed := strings.CutSuffix(inner, "```")
	if label, code, _ := strings.Cut(inner, " "); audit.LanguageNamed(label) != "" {
		f.label, inner = label, code
	}
	f.body.add(inner, number)
	return f, opened && closed
}

// withNested puts the fences of a quoted Markdown document in its place.
func withNested(fences []fence) (all []fence) {
	for _, f := range fences {
		var nested []fence
		if f.label == "md" || f.label == "markdown" {
			nested, _ = scanFences(f.body.text())
		}
		if nested == nil {
			all = append(all, f)
		}
		for _, inner := range nested {
			for i, number := range inner.body.numbers {
				inner.body.numbers[i] = f.body.numbers[number-1]
			}
			all = append(all, inner)
		}
	}
	return all
}

func withoutMargin(line, margin string) string {
	cut := 0
	for cut < min(len(margin), len(line)) && (line[cut] == margin[cut] || line[cut] == ' ') {
		cut++
	}
	return line[cut:]
}

// closes is false for an indented marker, which belongs to a docstring.
func closes(line, marker string) bool {
	rest := strings.TrimLeft(line, " ")
	return len(line)-len(rest) < 4 && strings.HasPrefix(rest, marker) && strings.Trim(rest, marker[:1]+" \t") == ""
}

// fencedPieces parses the fences that hold code. Among prose, samples of data
// and diagrams are part of a specification.
func fencedPieces(fences []fence, declared audit.Language, amongProse bool) ([]Piece, error) {
	var code, data []Piece
	anyLabelled := slices.ContainsFunc(fences, func(f fence) bool { return audit.LanguageNamed(f.label) != "" })
	for _, f := range fences {
		if strings.TrimSpace(f.body.text()) == "" {
			continue
		}
		body, language := f.body.typed()
		if language == "" {
			language = f.language(declared, anyLabelled)
		}
		piece := body.piece(cmp.Or(language, audit.Language(f.label)))
		if language == audit.Shell {
			piece.Source = placeholder().ReplaceAllString(piece.Source, "${1}_${2}_")
		}
		if language != "" && language != "sql" {
			code = append(code, piece)
		} else if !isProseLabel(f.label) {
			data = append(data, piece)
		}
	}
	if code == nil && amongProse {
		return nil, nil
	}
	return parseTogether(append(code, data...))
}

// language is "" for a fence that holds no code. Where others are labelled, one
// that is not, and that neither parses nor has a language's marks, shows output.
func (f fence) language(declared audit.Language, othersLabelled bool) audit.Language {
	if language := audit.LanguageNamed(f.label); language != "" || !isProseLabel(f.label) {
		return language
	}
	look := lookAt(f.body.text())
	switch {
	case !look.isCode(), othersLabelled && len(look.votes) == 0:
		piece, _ := look.validCode(f.body.text())
		return piece.Language
	case declared != "" && look.votes[declared] > 0:
		return declared
	}
	piece, _ := look.parse(f.body.text()) // a limit is met again, and reported, when the fence is parsed
	return piece.Language
}

// parseTogether reads the blocks of a language as one program, so that an
// import in one reaches the next. Blocks that clash are separate programs.
func parseTogether(blocks []Piece) ([]Piece, error) {
	var pieces []Piece
	for len(blocks) > 0 {
		language := blocks[0].Language
		var same []Piece
		var source strings.Builder
		var lines []int
		blocks = slices.DeleteFunc(blocks, func(block Piece) bool {
			if block.Language == language {
				same, lines = append(same, block), append(lines, block.Lines...)
				source.WriteString(block.Source)
			}
			return block.Language == language
		})
		joined, err := parsed(Piece{Language: language, Source: source.String(), Lines: lines})
		if err != nil {
			return nil, err
		}
		if len(same) == 1 || joined.File == nil || joined.isClean() {
			pieces = append(pieces, joined)
			continue
		}
		for _, block := range same {
			if block, err = parsed(block); err != nil {
				return nil, err
			}
			pieces = append(pieces, block)
		}
	}
	return pieces, nil
}
