package pylex

import (
	"cmp"
	"slices"
)

// name is a name, or a mapping pattern's key, that must not come twice.
type name struct {
	spelling string
	index    int // of its token
}

// binding reads a name that is given a value.
func (p *parser) binding() {
	if p.atWord("__debug__") {
		p.refuse(p.next, "cannot assign to __debug__")
	}
	p.expect(tName, "a name")
}

// uniqueBinding reads a name and keeps it for checkRepeats.
func (p *parser) uniqueBinding() {
	if p.kind == tName {
		p.names = append(p.names, name{p.spelling(p.current()), p.next})
	}
	p.binding()
}

// checkRepeats refuses a name that was kept twice since mark, and drops them all.
func (p *parser) checkRepeats(mark int, format string) {
	names := p.sortedNames(mark)
	for i := 1; i < len(names); i++ {
		if names[i].spelling == names[i-1].spelling {
			p.refuse(names[i].index, format, names[i].spelling)
		}
	}
	p.names = p.names[:mark]
}

func (p *parser) sortedNames(mark int) []name {
	names := p.names[mark:]
	if len(names) > 1 {
		slices.SortFunc(names, func(a, b name) int {
			return cmp.Or(cmp.Compare(a.spelling, b.spelling), a.index-b.index)
		})
	}
	return names
}
