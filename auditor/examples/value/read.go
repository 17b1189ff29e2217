package value

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// Read reads the literal that the text starts with, and returns what follows it.
func Read(text string) (v Value, rest string, ok bool) {
	if length := BracketedLength(text); length > 0 {
		if goTypeLength(text) > 0 {
			return Value{}, text, false
		}
		v, ok = readBracketed(text[0], text[1:length-1])
		return v, text[length:], ok
	}
	if written := numberPattern().FindString(text); written != "" {
		v, ok = readNumber(written)
		return v, text[len(written):], ok && Name(text[len(written):]) == ""
	}
	name := Name(text)
	if length := QuotedLength(text[len(name):]); length > 0 && text[len(name)] != '`' {
		v, ok = readString(name, text[len(name):len(name)+length])
		return v, text[len(name)+length:], ok
	}
	if rest, found := strings.CutPrefix(text, "set()"); found {
		return Value{Kind: Set}, rest, true
	}
	if rest, found := strings.CutPrefix(text, "<nil>"); found {
		return Value{Kind: Null}, rest, true
	}
	v, ok = readWord(name)
	return v, text[len(name):], ok
}

// Parse reads a text that is one literal and no more.
func Parse(text string) (Value, bool) {
	v, rest, ok := Read(strings.TrimSpace(text))
	return v, ok && rest == ""
}

// Expression reads a text as a literal if it is one, and otherwise as code.
func Expression(text string) Value {
	if v, ok := Parse(text); ok {
		return v
	}
	return Value{Kind: Code, Text: strings.TrimSpace(text)}
}

// Arguments reads the text between a call's parentheses.
func Arguments(text string) []Argument {
	var arguments []Argument
	for _, part := range Split(text, ',') {
		name := Name(part)
		rest, named := strings.CutPrefix(strings.TrimSpace(part[len(name):]), "=")
		if name == "" || !named || strings.HasPrefix(rest, "=") || strings.HasPrefix(rest, ">") {
			name, rest = "", part
		}
		arguments = append(arguments, Argument{Name: name, Value: Expression(rest)})
	}
	return arguments
}

func readWord(word string) (Value, bool) {
	switch word {
	case "True", "true", "TRUE", "False", "false", "FALSE":
		return Value{Kind: Bool, Text: strings.ToLower(word)}, true
	case "None", "null", "nil", "NULL":
		return Value{Kind: Null}, true
	case "undefined":
		return Value{Kind: Null, Note: Undefined}, true
	case "NaN", "nan":
		return Value{Kind: Number, Text: "nan"}, true
	}
	return Value{}, false
}

var numberPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(
		`^[-+−]?(?:Infinity|inf|0[xXbBoO][\da-fA-F_]+|\d[\d_]*n|(?:\d[\d_]*(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d{1,3})?)`)
})

func readNumber(written string) (Value, bool) {
	digits, sign := strings.TrimLeft(strings.ReplaceAll(written, "_", ""), "-+−"), ""
	if strings.HasPrefix(written, "-") || strings.HasPrefix(written, "−") {
		sign = "-"
	}
	v := Value{Kind: Number}
	switch {
	case digits == "Infinity" || digits == "inf":
		digits = "inf"
	case len(digits) > 1 && digits[0] == '0' && digits[1] >= '0' && digits[1] <= '9':
		return v, false // 007 is octal, decimal or a string, by who wrote it
	case strings.HasSuffix(digits, "n"):
		digits, v.Note = strings.TrimSuffix(digits, "n"), BigInt
	case strings.ContainsAny(digits, "xXbBoO"):
		whole, ok := new(big.Int).SetString(digits, 0)
		if !ok {
			return v, false
		}
		digits = whole.String()
	}
	v.Text = sign + digits
	return v, true
}

func readString(prefix, quoted string) (Value, bool) {
	_, opening := utf8.DecodeRuneInString(quoted)
	text := quoted[opening : len(quoted)-opening]
	v, ok := Value{Kind: String, Text: text}, true
	switch strings.ToLower(prefix) {
	case "", "u":
		v.Text, ok = unescape(text)
	case "b":
		v.Kind = Bytes
		v.Text, ok = unescape(text)
	case "r":
	default:
		ok = false
	}
	return v, ok
}

// unescape keeps the backslash of an unknown escape, as in "\d". It refuses what the languages read differently.
func unescape(text string) (string, bool) {
	var plain strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		plain.WriteString(before)
		switch {
		case !found || after == "":
			return plain.String(), !found
		case strings.IndexByte("'\"`", after[0]) >= 0:
			plain.WriteByte(after[0])
			text = after[1:]
		case strings.IndexByte(`abfnrtvxuUN01234567\`, after[0]) < 0:
			plain.WriteByte('\\')
			text = after
		case after[0] == '0' && (len(after) == 1 || after[1] < '0' || after[1] > '9'):
			plain.WriteByte(0)
			text = after[1:]
		default:
			c, _, rest, err := strconv.UnquoteChar(text[len(before):], 0)
			if err != nil {
				return "", false
			}
			plain.WriteRune(c)
			text = rest
		}
	}
}

func readBracketed(opening byte, inside string) (Value, bool) {
	parts := Split(inside, ',')
	v := Value{Kind: List}
	switch {
	case opening == '(' && len(parts) == 1 && !strings.HasSuffix(strings.TrimSpace(inside), ","):
		v, ok := Parse(inside)
		v.Note = Parenthesised
		return v, ok
	case opening == '(':
		v.Kind = Tuple
	case opening == '{' && (len(parts) == 0 || len(Split(parts[0], ':')) > 1):
		return readMap(parts)
	case opening == '{':
		v.Kind = Set
	}
	for _, part := range parts {
		item, ok := Parse(part)
		if !ok {
			return v, false
		}
		v.Items = append(v.Items, item)
	}
	return v, true
}

func readMap(entries []string) (Value, bool) {
	v := Value{Kind: Map}
	for _, entry := range entries {
		sides := Split(entry, ':')
		if len(sides) != 2 {
			return v, false
		}
		key, keyOK := Parse(sides[0])
		if !keyOK && sides[0] != "" && Name(sides[0]) == sides[0] {
			key, keyOK = Value{Kind: String, Text: sides[0], Note: BareKey}, true
		}
		item, ok := Parse(sides[1])
		if !ok || !keyOK {
			return v, false
		}
		v.Items = append(v.Items, key, item)
	}
	return v, true
}
