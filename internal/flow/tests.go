package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/flow/library"
	"github.com/auditgate/auditgate/internal/words"
)

// This file says what a condition proves of the text that it tests.

// The names of values that only a comparison gives a meaning.
const (
	typeofName   = "<typeof>"
	positionName = "<position>" // of one text in another, which is -1 if it is not there
)

func isComparing(operator string) bool {
	return words.OneOf(operator, "==", "!=", "===", "!==", "<", "<=", ">", ">=", "in", "instanceof")
}

func (m *Machine) compare(operator string, left, right *Value) *Value {
	if left.name == positionName && right.exact {
		found := test(left.ifTrue, left.ifFalse)
		switch strings.TrimSuffix(operator, "==") + right.Text() {
		case "!-1", "!=-1", ">-1", ">=0":
			return found
		case "-1", "=-1", "<0":
			return negated(found)
		}
		return anyTruth
	}
	if left.name == lengthName && right.exact {
		switch strings.TrimSuffix(operator, "==") + right.Text() {
		case "!0", "!=0", ">0", ">=1":
			return test(left.ifTrue, left.ifFalse)
		case "0", "=0", "<1":
			return test(left.ifFalse, left.ifTrue)
		}
	}
	switch operator {
	case "==", "===", "is":
		return m.equal(left, right)
	case "!=", "!==", "is not":
		return negated(m.equal(left, right))
	case "in":
		return m.contains(right, left)
	case "not in":
		return negated(m.contains(right, left))
	}
	if left.exact && right.exact && left.sort == right.sort && operator != "instanceof" {
		order := cmp.Or(cmp.Compare(left.number, right.number), strings.Compare(left.text, right.text))
		return truthOf(order < 0 && operator[0] == '<' || order > 0 && operator[0] == '>' ||
			order == 0 && len(operator) == 2)
	}
	if operator == "<=" && left.IsObject() { // a subset
		return test(m.within(m.iterate(left), right), nil)
	}
	return anyTruth
}

func (m *Machine) equal(a, b *Value) *Value {
	if a.exact && !b.exact || len(a.marks) == 0 && len(b.marks) > 0 || b.IsOutside() && !a.IsOutside() {
		a, b = b, a
	}
	text, isText := b.Constant()
	switch {
	case a.exact && b.exact && (a.sort == b.sort || a.sort == NothingSort || b.sort == NothingSort):
		return truthOf(a.equals(b))
	case b.sort == NothingSort && a.present:
		return truthOf(false)
	case b.sort == NothingSort && b.exact:
		return test(a.proves(false), a.ifTrue)
	case b.sort == TruthSort && b.exact && b.number == 0:
		return test(a.ifFalse, a.ifTrue)
	case b.sort == TruthSort && b.exact:
		return test(a.ifTrue, a.ifFalse)
	case a.name == typeofName && words.OneOf(text, "number", "boolean"):
		return test(a.ifTrue, nil)
	case a.name == commonPathName || b.name == commonPathName:
		return test(a.ifTrue.and(b.ifTrue), nil)
	case b.IsOutside(): // as in basename(name) == name
		return test(proving(a, sharedSafety(b)).and(proving(b, sharedSafety(a))), nil)
	case isText && len(text) == 1 && isEach(a): // one character of many
		return test(proving(a, library.Harmless), proving(a, library.Without(text)))
	case text == "/" && endsWith(a, "0"):
		return test(provingOwner(a, library.Rooted), provingOwner(a, library.NotRooted|library.NotHosted))
	case text == "/" && endsWith(a, "1"):
		return test(nil, provingOwner(a, library.NotHosted))
	case isText && text == ".." && isEach(a):
		return test(proving(a, library.Harmless), proving(a, library.NoParent))
	}
	return test(proving(a, library.Harmless), nil)
}

const commonPathName = "<common path>"

func isEach(v *Value) bool {
	return slices.ContainsFunc(v.marks, func(mark Mark) bool { return strings.HasSuffix(mark.ID, eachItem) })
}

func sharedSafety(v *Value) library.Safety {
	shared := library.Harmless
	for _, mark := range v.marks {
		shared &= mark.Safety()
	}
	return shared
}

// within returns what is proved of a value that is one of a container's.
func (m *Machine) within(v, container *Value) proofs {
	if m.isOutside(container) {
		if container.IsObject() { // the program has put it together, perhaps of input that it has cleaned
			return proving(m.Flatten(v), library.Doubted)
		}
		return nil
	}
	return proving(m.Flatten(v), library.Harmless)
}

// contains returns whether a container or a string has an item.
func (m *Machine) contains(container, item *Value) *Value {
	text, isText := item.Constant()
	if whole, exact := container.Constant(); exact && isText {
		return truthOf(strings.Contains(whole, text))
	}
	if items, certain := m.Items(container); certain && item.exact &&
		!slices.ContainsFunc(items, func(v *Value) bool { return !v.exact }) {
		return truthOf(slices.ContainsFunc(items, item.equals))
	}
	switch {
	case isText && text == "" || item.name == "os.sep" || item.name == "os.path.sep" || item.name == "path.sep":
		return test(nil, proving(container, library.Without("/")))
	case isText:
		return test(nil, proving(wholeOf(m.Flatten(container)), lacking(text)))
	case container.IsOutside() && endsWith(container, "parents"):
		return test(proving(container, library.Path), nil)
	case isEach(item):
		return test(m.within(item, container), proving(item, library.Without(m.characters(container))))
	}
	return test(m.within(item, container), nil)
}

func endsWith(v *Value, key string) bool {
	return slices.ContainsFunc(v.marks, func(mark Mark) bool { return strings.HasSuffix(mark.ID, "."+key) })
}

// provingOwner returns a proof of the text that a value is one character of.
func provingOwner(character *Value, safety library.Safety) proofs {
	return proving(character.eachMark(func(mark *Mark) {
		mark.ID = mark.ID[:max(0, strings.LastIndexByte(mark.ID, '.'))]
	}), safety)
}

// wholeOf returns a path for its parts: what none of them is, the path does not hold.
func wholeOf(v *Value) *Value {
	return v.eachMark(func(mark *Mark) { mark.ID = strings.TrimSuffix(mark.ID, ".parts") })
}

// characters returns the single characters among a container's keys or items.
func (m *Machine) characters(container *Value) string {
	all, _ := container.Constant()
	for _, o := range m.objectsOf(container) {
		for i, item := range o.items {
			text := item.text
			if !o.isList {
				text = o.keys[i]
			}
			if len(text) == 1 {
				all += text
			}
		}
	}
	return all
}

// lacking returns what is known of text that does not hold another.
func lacking(text string) library.Safety {
	switch {
	case len(text) == 1:
		return library.Without(text)
	case words.OneOf(text, "..", "../", "/../"):
		return library.NoParent
	case text == "//":
		return library.NotHosted
	case text == "{{":
		return library.Without("{")
	}
	return 0
}

func (m *Machine) startsWith(v, prefix *Value) *Value {
	start, exact := prefix.Constant()
	if whole, known := v.Constant(); known && exact {
		return truthOf(strings.HasPrefix(whole, start))
	}
	if choices, _ := m.Items(prefix); len(choices) > 0 {
		var matches *Value
		for _, choice := range choices {
			matches = anyOf(matches, m.startsWith(v, derivedText(choice)))
		}
		return matches
	}
	if prefix.IsOutside() && sharedSafety(prefix)&library.Path == 0 && prefix.marks[0].Before == "" {
		return test(doubtsSince(nil, provingResolved(v)), nil)
	}
	var ifTrue, ifFalse library.Safety
	switch {
	case start == "/":
		ifTrue, ifFalse = library.Rooted, library.NotRooted|library.NotHosted
	case start == "//":
		ifFalse = library.NotHosted
	case start == "'" || start == `"`:
		ifTrue = library.Quoted
	case strings.HasPrefix(prefix.Text(), ".."):
		return test(nil, provingResolved(v))
	case library.FixesHost(prefix.Text()):
		ifTrue = library.Host | library.Redirect
	case !exact: // the program's own address
		ifTrue = library.Host | library.Redirect
	}
	if !exact || len(start) > 1 && !strings.Contains(start, "//") {
		return test(proving(v, ifTrue).and(provingResolved(v)), nil)
	}
	return test(proving(v, ifTrue), proving(v, ifFalse))
}

// provingResolved returns the proof that a path stays in its folder, which its start shows only once it is resolved.
func provingResolved(v *Value) (all proofs) {
	for _, mark := range v.Marks() {
		if mark.Safety().Has(library.Resolved) && mark.ID != "" {
			all = all.and(proofs{{mark.ID, library.Path}})
		}
	}
	return all
}

// anyOf returns whether either of two truths holds. The first may be nil.
func anyOf(a, b *Value) *Value {
	switch {
	case a == nil, !a.canBe(true):
		return b
	case !a.canBe(false), !b.canBe(true):
		return a
	case !b.canBe(false):
		return b
	}
	return test(a.ifTrue.or(b.ifTrue), a.ifFalse.and(b.ifFalse))
}

// quantified returns whether any of a list's items is true, or with all, whether each is.
func (m *Machine) quantified(list *Value, all bool) *Value {
	items, certain := m.Items(list)
	var found *Value
	for _, item := range items {
		if all {
			item = negated(item)
		}
		found = anyOf(found, item)
	}
	if found == nil || !certain && found.exact {
		return anyTruth
	}
	if all {
		return negated(found)
	}
	return test(found.ifTrue, found.ifFalse)
}
