package flow

import (
	"slices"
	"sort"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

// UsesOf returns the places that read a symbol, in source order.
func UsesOf(symbol *syntax.Symbol) []Node {
	if symbol == nil {
		return nil
	}
	// Mentions in strings and keys come last.
	return symbol.Uses[:sort.Search(len(symbol.Uses), func(i int) bool { return !symbol.Uses[i].IsUse() })]
}

// Occurrences returns the first places inside a region that repeat a name or an a.b.c path.
func (f *Facts) Occurrences(path, region Node) []Node {
	all := f.everyOccurrence(path)
	start := sort.Search(len(all), func(i int) bool { return all[i].Index() >= region.Index() })
	all = all[start:min(len(all), start+shape.MostUses)]
	return all[:sort.Search(len(all), func(i int) bool { return !region.Contains(all[i]) })]
}

// OccurrencesAround returns the places in its own function, and nearest to it, that repeat a path.
func (f *Facts) OccurrencesAround(path Node) []Node {
	all, frame := f.everyOccurrence(path), shape.FrameOf(path)
	at := sort.Search(len(all), func(i int) bool { return all[i].Index() >= path.Index() })
	start := sort.Search(at, func(i int) bool { return all[i].Index() >= frame.Index() })
	all = all[max(start, at-shape.MostUses/2):min(len(all), at+shape.MostUses/2)]
	return all[:sort.Search(len(all), func(i int) bool { return !frame.Contains(all[i]) })]
}

func (f *Facts) everyOccurrence(path Node) []Node {
	root := shape.PathRoot(path)
	symbol := root.Symbol()
	switch {
	case !root.Exists():
		return nil
	case root == path && symbol != nil:
		return UsesOf(symbol)
	}
	type pathsFrom struct{ symbol *syntax.Symbol }
	return Memo(f, pathsFrom{symbol}, func() map[string][]Node { return f.indexPaths(symbol) })[path.Text()]
}

// indexPaths lists the paths that start at a symbol, or with nil, at this or an unbound name.
func (f *Facts) indexPaths(symbol *syntax.Symbol) map[string][]Node {
	roots := UsesOf(symbol)
	if symbol == nil {
		for n := range f.File.Nodes() {
			if n.Is(kind.This) || n.IsUse() && n.Symbol() == nil {
				roots = append(roots, n)
			}
		}
	}
	paths := map[string][]Node{}
	for _, n := range roots {
		for range shape.LongestPath + 1 {
			paths[n.Text()] = append(paths[n.Text()], n)
			if object, _ := n.Parent().Member(); object != n {
				break
			}
			n = n.Parent()
		}
	}
	return paths
}

// BindingsOf returns the first bindings of the name that the node reads or binds.
func BindingsOf(n Node) []syntax.Binding {
	symbol := n.Symbol()
	if symbol == nil {
		return nil
	}
	return symbol.Bindings[:min(len(symbol.Bindings), shape.MostBindings)]
}

// SoleBinding returns the one binding that a use of a name can read, or nil.
func SoleBinding(use Node) *syntax.Binding {
	if symbol := use.Symbol(); symbol == nil || len(symbol.Bindings) > shape.MostBindings {
		return nil
	}
	if reaching := use.Reaching(); len(reaching) == 1 {
		return reaching[0]
	}
	return nil
}

// Origin follows a variable to the expression that it was given. Anything else is its own origin.
func Origin(n Node) Node {
	const mostHops = 4
	for range mostHops {
		n = n.Unwrap()
		b := SoleBinding(n)
		if b == nil || b.Kind != syntax.BindAssignment || b.Unpacked() || !b.Value.Exists() {
			break
		}
		n = b.Value
	}
	return n.Unwrap()
}

// IsParameter reports whether the node reads a parameter that nothing has replaced.
func IsParameter(n Node) bool {
	b := SoleBinding(n)
	return b != nil && b.Kind == syntax.BindParameter
}

// BoundIn reports whether a name is given a value inside the region.
func BoundIn(name, region Node) bool {
	return slices.ContainsFunc(BindingsOf(name), func(b syntax.Binding) bool { return region.Contains(b.Name) })
}

// AssignedName returns the variable that the expression is assigned to, if it is given no other value.
func AssignedName(value Node) Node {
	name, assigned := shape.NamedValue(shape.Consumer(value))
	if assigned != value || !name.Is(kind.Identifier) || name.IsUse() || len(BindingsOf(name)) != 1 {
		return Node{}
	}
	return name
}
