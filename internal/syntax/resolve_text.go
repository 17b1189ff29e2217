package syntax

import (
	"iter"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// literal returns the value of a string literal.
func (r *resolver) literal(n Node) []value {
	if n.Kind() != kind.ConcatenatedString && !n.ChildOfKind(kind.Interpolation, kind.TemplateSubstitution).Exists() {
		return []value{textValue(literalText(n))}
	}
	found, style := []value{textValue("")}, styleOf(n)
	for piece := range n.Children() {
		switch piece.Kind() {
		case kind.String:
			found = r.concatenate(found, r.values(piece))
		case kind.Interpolation, kind.TemplateSubstitution:
			if piece.ChildCount() > 1 || piece.HasToken("=") {
				return unknownText
			}
			found = r.concatenate(found, r.values(piece.Child(0)))
		case kind.StringContent, kind.StringFragment, kind.EscapeSequence:
			found = r.concatenate(found, []value{textValue(style.decode(piece.Text()))})
		}
	}
	return found
}

// concatenate returns left + right, if either is a string.
func (r *resolver) concatenate(left, right []value) []value {
	if len(left)*len(right) > maxValues {
		if allText(left) || allText(right) {
			return unknownText
		}
		return unknown
	}
	return r.each(left, func(a value) []value {
		return r.each(right, func(b value) []value {
			switch {
			case a.kind == aText && b.kind == aText:
				return r.folded(len(a.text)+len(b.text), func() string { return a.text + b.text })
			case allText([]value{a}) || allText([]value{b}):
				return unknownText
			}
			return unknown
		})
	})
}

// folded makes a string of about that size, if there is room for it.
func (r *resolver) folded(size int, build func() string) []value {
	const longest, short = 1 << 16, 32
	if size > longest || size > short && r.spent > budget {
		return unknownText
	}
	r.spent += size
	return []value{textValue(build())}
}

// formatted folds a template whose placeholders are all the plain one.
func (r *resolver) formatted(template Node, placeholder string, arguments iter.Seq[Node]) []value {
	text, known := r.constant(template)
	if !known {
		return nil
	}
	if len(text) > maxName || strings.ContainsAny(strings.ReplaceAll(text, placeholder, ""), "%{}") {
		return unknownText
	}
	found := []value{textValue("")}
	for argument := range arguments {
		before, after, ok := strings.Cut(text, placeholder)
		if !ok {
			return unknownText
		}
		found, text = r.concatenate(r.concatenate(found, []value{textValue(before)}), r.values(argument)), after
	}
	if strings.Contains(text, placeholder) {
		return unknownText
	}
	return r.concatenate(found, []value{textValue(text)})
}

// sliced folds text[::-1].
func (r *resolver) sliced(owners []value, slice Node) []value {
	text, known := onlyText(owners)
	if !known || slice.Text() != "::-1" {
		return nil
	}
	return r.folded(len(text), func() string {
		runes := []rune(text)
		slices.Reverse(runes)
		return string(runes)
	})
}

// textMethod folds a method of a constant string, and returns nil for any other call.
func (r *resolver) textMethod(call Call) []value {
	object, method := call.Callee.Member()
	var change func(string) string
	switch method.Text() {
	case "join":
		return r.joined(object, call.Arg(0))
	case "format":
		return r.formatted(object, "{}", call.Args())
	case "replace", "replaceAll":
		return r.replaced(object, call)
	case "concat":
		if allText(r.values(object)) && !call.Arg(1).Exists() {
			return r.concatenate(r.values(object), r.values(call.Arg(0)))
		}
	case "lower", "toLowerCase":
		change = strings.ToLower
	case "upper", "toUpperCase":
		change = strings.ToUpper
	case "decode":
		change = strings.Clone
	case "strip", "trim":
		if !call.Arg(0).Exists() {
			change = strings.TrimSpace
		}
	}
	if change == nil {
		return nil
	}
	if text, known := r.constant(object); known {
		return r.folded(len(text), func() string { return change(text) })
	}
	return nil
}

// replaced folds text.replace(old, new) where the languages agree: old is there once at most.
func (r *resolver) replaced(object Node, call Call) []value {
	text, known := r.constant(object)
	old, knownOld := r.constant(call.Arg(0))
	replacement, knownNew := r.constant(call.Arg(1))
	if !known || !knownOld || !knownNew || call.Arg(2).Exists() || len(text) > maxName || strings.Count(text, old) > 1 {
		return nil
	}
	return r.folded(len(text)+len(replacement), func() string { return strings.Replace(text, old, replacement, 1) })
}

// joined folds separator.join([...]) and [...].join(separator).
func (r *resolver) joined(separator, list Node) []value {
	if separator.Kind() == kind.Array {
		separator, list = list, separator
	}
	between := r.values(separator)
	if !allText(between) {
		return nil
	}
	if symbol := list.Symbol(); symbol != nil && len(symbol.Bindings) == 1 &&
		symbol.Bindings[0].Value.Is(kind.List, kind.Tuple) {
		return r.union(unknownText, r.joined(separator, symbol.Bindings[0].Value)) // the list may have changed
	}
	if !list.Is(kind.List, kind.Tuple, kind.Array) {
		return unknownText
	}
	found := []value{textValue("")}
	for item := range list.Children() {
		if item.Prev().Exists() {
			found = r.concatenate(found, between)
		}
		found = r.concatenate(found, r.values(item))
	}
	return found
}

// propertyName returns the name that a key gives, quoted or not.
func propertyName(key Node) string {
	if key.Kind() == kind.String {
		return literalText(key)
	}
	if key.Kind() == kind.Identifier && key.Role() == field.Key {
		return "" // a Python variable, not a name
	}
	return key.Identifier()
}
