package pymodules

import (
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/words"
)

// unreadable returns the outline of a module of which nothing is known.
func unreadable() *outline { return &outline{Exprs: make([]expr, 1), Open: true, Redirects: true} }

func outlineOf(file *syntax.File) *outline {
	if file == nil || len(file.Errors) > 0 {
		return unreadable()
	}
	// The outline gets a reader of its own, so that it is the same whatever a view has asked before.
	r := newReader(file, sharedSurvey(file), 0)
	r.outlivesFile = true
	r.Names = make(map[string]definition, len(file.Module().Symbols))
	for _, symbol := range file.Module().Symbols {
		r.Names[r.keep(symbol.Name)] = r.definition(symbol)
	}
	_, answersAnything := r.Names["__getattr__"]
	r.Open = r.fillsModule || answersAnything || file.Root().HasError()
	r.Redirects = r.redirects || r.fillsModule ||
		words.ContainsAny(file.Source, "__path__", "meta_path", "declare_namespace")
	r.readAll(file.Module().Own("__all__"))
	r.readLoading()
	r.readTheRest()
	return r.outline
}

func (r *reader) readAll(all *syntax.Symbol) {
	if all == nil {
		return
	}
	r.HasAll = true
	augmented := 0
	for _, b := range all.Bindings {
		names, sure := stringsIn(b.Value)
		r.All, r.AllUnsure = append(r.All, names...), r.AllUnsure || !sure
		if b.Kind == syntax.BindAugmented {
			augmented++
		}
	}
	r.AllUnsure = r.AllUnsure || len(all.Uses) > augmented
}

// readTheRest reads, once, the stores and the classes that no expression has led to.
func (r *reader) readTheRest() {
	if r.Stores != nil {
		return
	}
	r.Stores = map[string][]ref{}
	for _, each := range r.foreignStores {
		name := r.keep(each.name)
		r.Stores[name] = append(r.Stores[name], r.expression(each.object))
	}
	for _, scope := range r.file.Scopes() {
		if scope.Kind == syntax.ClassScope {
			r.class(scope.Node)
		}
	}
	r.finishClasses()
}

// readLoading notes what is sure to run when the module is imported.
func (r *reader) readLoading() {
	r.file.Root().Walk(func(n syntax.Node) bool {
		switch n.Kind() {
		case kind.ImportStatement, kind.ImportFromStatement:
			r.Loads = append(r.Loads, n.Line())
		case kind.Attribute:
			if of := r.expression(n.Child(0)); of != 0 && !IsStoreTarget(n) {
				r.Reads = append(r.Reads, read{of, r.keep(n.LastChild().Identifier()), n.Line()})
			}
			return true
		case kind.Block:
			return n.Role() == field.Body && n.Parent().Is(kind.ClassDefinition)
		case kind.Module, kind.ExpressionStatement, kind.Assignment, kind.Call, kind.ArgumentList, kind.KeywordArgument,
			kind.ClassDefinition, kind.DecoratedDefinition, kind.Decorator, kind.BinaryOperator,
			kind.List, kind.Tuple, kind.Dictionary, kind.Pair:
			return true
		}
		return false
	})
}
