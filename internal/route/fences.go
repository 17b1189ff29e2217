package route

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language"
	"github.com/auditgate/auditgate/internal/language/languages"
)

// fence is one fenced block of Markdown.
type fence struct {
	label string
	body  excerpt
}

const fenceOpening = "^([ \t>]*(?:[-*+] +|\\d+[.)] +)?)(```+|~~~+)"

var (
	fenceStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(fenceOpening) })
	fenceLine  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(fenceOpening + "([^`]*)$") })
)

// typed is what was typed in a transcript, without the prompts and the output.
// Any other excerpt comes back as it is.
func (e *excerpt) typed() (typed, printed excerpt, name audit.Language) {
	text := strings.TrimSpace(e.text())
	consoles := languages.Those(func(one language.Parsed) bool {
		prompts := one.Signs().Prompts
		return len(prompts) > 0 && strings.HasPrefix(text, prompts[0])
	})
	if len(consoles) == 0 {
		return *e, printed, ""
	}
	prompts, continued := languages.Of(consoles[0]).Signs().Prompts, false
	for i, line := range e.lines {
		for _, prompt := range prompts {
			if command, ok := strings.CutPrefix(strings.TrimLeft(line, " "), prompt); ok {
				line, continued = command, true
				break
			}
		}
		if continued {
			typed.add(line, e.numbers[i])
			continued = strings.HasSuffix(line, `\`) || strings.HasSuffix(line, "|")
		} else {
			printed.add(line, e.numbers[i])
		}
	}
	return typed, printed, consoles[0]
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
	if label, code, _ := strings.Cut(inner, " "); languages.Named(label) != "" {
		f.label, inner = labelOf(label), code
	}
	f.body.add(inner, number)
	return f, opened && closed
}

// withNested puts the fences of a quoted Markdown document in its place.
func withNested(fences []fence) (all []fence) {
	for _, f := range fences {
		var nested []fence
		var around excerpt
		if f.label == "md" || f.label == "markdown" {
			nested, around = scanFences(f.body.text())
		}
		if nested == nil {
			all = append(all, f)
			continue
		}
		for _, inner := range append(nested, fence{label: f.label, body: around}) {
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

// addFences takes the fences that hold code, and reports whether there is any.
// Among prose, samples of data and diagrams are part of a specification.
func (g *gathering) addFences(fences []fence, amongProse bool) bool {
	var samples []fence
	anyLabelled := slices.ContainsFunc(fences, func(f fence) bool { return languages.Named(f.label) != "" })
	for _, f := range fences {
		if f.body.isBlank() {
			continue
		}
		body, printed, name := f.body.typed()
		if name == "" {
			name = f.language(g.declared, anyLabelled)
		}
		switch {
		case name == "" && isProseLabel(f.label):
			printed = body
		case name == "" || languages.Of(name).Signs().Sample && !isPage(body.text()):
			samples = append(samples, fence{cmp.Or(string(name), f.label), body})
		case languages.Of(name).Signs().Placeholders:
			g.add(name, withoutPlaceholders(body))
		default:
			g.add(name, body)
		}
		g.nameStrayCode(printed)
	}
	if len(g.blocks) == 0 && amongProse {
		return false
	}
	for _, sample := range samples {
		g.add(audit.Language(sample.label), sample.body)
	}
	return len(g.blocks) > 0 || len(samples) > 0
}

func withoutPlaceholders(script excerpt) excerpt {
	script.lines = slices.Clone(script.lines)
	for i, line := range script.lines {
		script.lines[i] = placeholder().ReplaceAllString(line, "${1}_${2}_")
	}
	return script
}

// language is "" for a fence that holds no code. Where others are labelled, one
// that is not, and that neither parses nor has a language's marks, shows output.
func (f fence) language(declared audit.Language, othersLabelled bool) audit.Language {
	text, named := f.body.text(), languages.Named(f.label)
	switch {
	case isPage(text) && (isProseLabel(f.label) || hasTemplates(named)):
		return language.HTML
	case named != "":
		return named
	case f.label == string(patchLabel), isPatch(text):
		return patchLabel
	case !isProseLabel(f.label):
		if piece, ok := guessed(audit.Language(f.label), text); ok && !piece.Fragment {
			return piece.Language
		}
		return ""
	}
	look := lookAt(text)
	switch {
	case !look.isCode(), othersLabelled && len(look.votes) == 0:
		piece, _ := look.validCode(text)
		return piece.Language
	case declared != "" && look.votes[declared] > 0:
		return declared
	}
	piece, _ := look.parse(text) // a limit is met again, and reported, when the fence is parsed
	return piece.Language
}
