package syntax

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// Identifier returns the name that an identifier spells: Python reads it in
// Unicode's NFKC form, and JavaScript allows escapes in it.
func (n Node) Identifier() string {
	text := n.Text()
	for i := range len(text) {
		switch {
		case text[i] >= utf8.RuneSelf && n.file.traits.NormalizesNames:
			return norm.NFKC.String(text)
		case text[i] == '\\':
			return stringStyle{}.decode(text)
		}
	}
	return text
}

// stringStyle is how the text between a literal's quotes is read.
type stringStyle struct {
	raw         bool
	braces      bool // {{ is one brace
	keepUnknown bool // the backslash of an unknown escape stays
}

func styleOf(literal Node) stringStyle {
	if start := literal.Child(0); start.Kind() == kind.StringStart {
		prefix := start.Text()
		return stringStyle{
			raw:         strings.ContainsAny(prefix, "rR"),
			braces:      strings.ContainsAny(prefix, "fFtT"),
			keepUnknown: true,
		}
	}
	return stringStyle{raw: literal.Kind() == kind.RawStringLiteral}
}

// LiteralText returns the content of a string literal that has no interpolation.
func LiteralText(literal Node) string {
	start, end := literal.Start()+1, literal.End()-1
	if opening := literal.Child(0); opening.Kind() == kind.StringStart {
		start, end = opening.End(), literal.LastChild().Start()
	}
	if start >= end {
		return ""
	}
	return styleOf(literal).decode(literal.file.Source[start:end])
}

func (s stringStyle) decode(text string) string {
	if s.braces {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "{{", "{"), "}}", "}")
	}
	if s.raw || !strings.Contains(text, `\`) {
		return text
	}
	var out strings.Builder
	for {
		before, escape, found := strings.Cut(text, `\`)
		out.WriteString(before)
		if !found || escape == "" {
			return out.String()
		}
		text = s.unescape(&out, text[len(before):])
	}
}

// unescape writes the escape that text starts with, and returns the rest.
func (s stringStyle) unescape(out *strings.Builder, text string) string {
	if code, _, rest, err := strconv.UnquoteChar(text, 0); err == nil {
		out.WriteRune(code)
		return rest
	}
	if strings.HasPrefix(text, `\u{`) {
		digits, _, _ := strings.Cut(text[3:min(len(text), 12)], "}")
		if code, err := strconv.ParseInt(digits, 16, 32); err == nil {
			out.WriteRune(rune(code))
			return text[min(len(text), len(digits)+4):]
		}
	}
	switch c := text[1]; {
	case c == '\n':
	case c == '0':
		out.WriteByte(0)
	case s.keepUnknown && c != '\'' && c != '"':
		out.WriteString(text[:2])
	default:
		out.WriteByte(c)
	}
	return text[2:]
}
