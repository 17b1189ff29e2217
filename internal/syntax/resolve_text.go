package syntax

import (
	"iter"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// literal returns the value of a string literal.
func (r *Resolver) literal(n Node) []Value {
	if n.Kind() != kind.ConcatenatedString && !n.ChildOfKind(kind.Interpolation, kind.TemplateSubstitution).Exists() {
		return []Value{TextValue(LiteralText(n))}
	}
	found, style := []Value{TextValue("")}, styleOf(n)
	for piece := range n.Children() {
		switch piece.Kind() {
		case kind.String:
			found = r.Concatenate(found, r.Values(piece))
		case kind.Interpolation, kind.TemplateSubstitution:
			if piece.ChildCount() > 1 || piece.HasToken("=") {
				return unknownText
			}
			found = r.Concatenate(found, r.Values(piece.Child(0)))
		case kind.StringContent, kind.StringFragment, kind.EscapeSequence:
			found = r.Concatenate(found, []Value{TextValue(style.decode(piece.Text()))})
		}
	}
	return found
}

// Concatenate returns left + right, if either is a string.
func (r *Resolver) Concatenate(left, right []Value) []Value {
	if len(left)*len(right) > maxValues {
		if allText(left) || allText(right) {
			return unknownText
		}
		return unknown
	}
	return r.each(left, func(a Value) []Value {
		return r.each(right, func(b Value) []Value {
			switch {
			case a.kind == aText && b.kind == aText:
				return r.folded(len(a.text)+len(b.text), func() string { return a.text + b.text })
			case allText([]Value{a}) || allText([]Value{b}):
				return unknownText
			}
			return unknown
		})
	})
}

// folded makes a string of about that size, if there is room for it.
func (r *Resolver) folded(size int, build func() string) []Value {
	const longest, short = 1 << 16, 32
	if size > longest || size > short && r.spent > budget {
		return unknownText
	}
	r.spent += size
	return []Value{TextValue(build())}
}

// formatted folds a template whose placeholders are all the plain one.
func (r *Resolver) formatted(template Node, placeholder string, arguments iter.Seq[Node]) []Value {
	text, known := r.Constant(template)
	if !known {
		return nil
	}
	if len(text) > maxName || strings.ContainsAny(strings.ReplaceAll(text, placeholder, ""), "%{}") {
		return unknownText
	}
	found := []Value{TextValue("")}
	for argument := range arguments {
		before, after, ok := strings.Cut(text, placeholder)
		if !ok {
			return unknownText
		}
		found, text = r.Concatenate(r.Concatenate(found, []Value{TextValue(before)}), r.Values(argument)), after
	}
	if strings.Contains(text, placeholder) {
		return unknownText
	}
	return r.Concatenate(found, []Value{TextValue(text)})
}

// sliced folds text[::-1].
func (r *Resolver) sliced(owners []Value, slice Node) []Value {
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
func (r *Resolver) textMethod(call Call) []Value {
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
		if allText(r.Values(object)) && !call.Arg(1).Exists() {
			return r.Concatenate(r.Values(object), r.Values(call.Arg(0)))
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
	if text, known := r.Constant(object); known {
		return r.folded(len(text), func() string { return change(text) })
	}
	return nil
}

// replaced folds text.replace(old, new) where the languages agree: old is there once at most.
func (r *Resolver) replaced(object Node, call Call) []Value {
	text, known := r.Constant(object)
	old, knownOld := r.Constant(call.Arg(0))
	replacement, knownNew := r.Constant(call.Arg(1))
	if !known || !knownOld || !knownNew || call.Arg(2).Exists() || len(text) > maxName || strings.Count(text, old) > 1 {
		return nil
	}
	return r.folded(len(text)+len(replacement), func() string { return strings.Replace(text, old, replacement, 1) })
}

// joined folds separator.join([...]) and [...].join(separator).
func (r *Resolver) joined(separator, list Node) []Value {
	if separator.Kind() == kind.Array {
		separator, list = list, separator
	}
	between := r.Values(separator)
	if !allText(between) {
		return nil
	}
	if symbol := list.Symbol(); symbol != nil && len(symbol.Bindings) == 1 &&
		symbol.Bindings[0].Value.Is(kind.List, kind.Tuple) {
		return r.Union(unknownText, r.joined(separator, symbol.Bindings[0].Value)) // the list may have changed
	}
	if !list.Is(kind.List, kind.Tuple, kind.Array) {
		return unknownText
	}
	found := []Value{TextValue("")}
	for item := range list.Children() {
		if item.Prev().Exists() {
			found = r.Concatenate(found, between)
		}
		found = r.Concatenate(found, r.Values(item))
	}
	return found
}

// PropertyName returns the name that a key gives, quoted or not.
func PropertyName(key Node) string {
	if key.Kind() == kind.String {
		return LiteralText(key)
	}
	if key.Kind() == kind.Identifier && key.Role() == field.Key {
		return "" // a Python variable, not a name
	}
	return key.Identifier()
}
