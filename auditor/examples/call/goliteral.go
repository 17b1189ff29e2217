package call

import (
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/auditgate/auditgate/auditor/examples/value"
)

// goFile writes calls as Go, giving each argument the type of its parameter.
type goFile struct {
	*ast.File
	// generic are the type parameters of the function that is being called.
	generic []string
}

func (f *goFile) function(name string) *ast.FuncDecl {
	var found *ast.FuncDecl
	method := name[strings.LastIndex(name, ".")+1:]
	for _, declaration := range f.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok && function.Name.Name == method &&
			(function.Recv != nil) == (method != name) {
			if found != nil {
				return nil
			}
			found = function
		}
	}
	return found
}

// call returns the call's source, and whether it has results.
func (f *goFile) call(c Call) (code string, hasResults, ok bool) {
	if c.Function == "" {
		return c.Code, true, true
	}
	var parameters []ast.Expr
	f.generic, hasResults = nil, true
	if function := f.function(c.Function); function != nil {
		hasResults = function.Type.Results.NumFields() > 0
		for _, field := range function.Type.Params.List {
			parameters = append(parameters, slices.Repeat([]ast.Expr{field.Type}, max(len(field.Names), 1))...)
		}
		for i := 0; function.Type.TypeParams != nil && i < len(function.Type.TypeParams.List); i++ {
			for _, name := range function.Type.TypeParams.List[i].Names {
				f.generic = append(f.generic, name.Name)
			}
		}
	}
	parts := make([]string, len(c.Args))
	for i, argument := range c.Args {
		var wanted ast.Expr
		if len(parameters) > 0 {
			wanted = parameters[min(i, len(parameters)-1)]
		}
		if rest, variadic := wanted.(*ast.Ellipsis); variadic {
			wanted = rest.Elt
		}
		// The code may assert any type of a collection that it takes as an interface.
		if isInterface(wanted) && (argument.IsSequence() || argument.Kind == value.Map) {
			return "", false, false
		}
		if parts[i], ok = f.literal(argument.Value, wanted); !ok {
			return "", false, false
		}
	}
	return c.Function + "(" + strings.Join(parts, ", ") + ")", hasResults, true
}

func isInterface(t ast.Expr) bool {
	_, literal := t.(*ast.InterfaceType)
	return literal || t != nil && types.ExprString(t) == "any"
}

// underlying follows a name that the file declares as a type.
func (f *goFile) underlying(t ast.Expr) ast.Expr {
	name, named := t.(*ast.Ident)
	for i := 0; named && i < len(f.Decls); i++ {
		if declaration, ok := f.Decls[i].(*ast.GenDecl); ok {
			for _, spec := range declaration.Specs {
				if spec, ok := spec.(*ast.TypeSpec); ok && spec.Name.Name == name.Name {
					return spec.Type
				}
			}
		}
	}
	return t
}

func (f *goFile) isGeneric(t ast.Expr) bool {
	found := t == nil
	if t != nil {
		ast.Inspect(t, func(node ast.Node) bool {
			name, ok := node.(*ast.Ident)
			found = found || ok && slices.Contains(f.generic, name.Name)
			return !found
		})
	}
	return found
}

// naturalType is the type that a Go programmer would give the value.
func naturalType(v value.Value) ast.Expr {
	common := func(first, step int) ast.Expr {
		var shared ast.Expr = ast.NewIdent("int")
		for i := first; i < len(v.Items); i += step {
			next := naturalType(v.Items[i])
			switch both := types.ExprString(shared) + " " + types.ExprString(next); {
			case i == first, both == "int float64":
				shared = next
			case both != "float64 int" && types.ExprString(shared) != types.ExprString(next):
				return ast.NewIdent("any")
			}
		}
		return shared
	}
	switch {
	case v.IsSequence():
		return &ast.ArrayType{Elt: common(0, 1)}
	case v.Kind == value.Map:
		return &ast.MapType{Key: common(0, 2), Value: common(1, 2)}
	case v.IsFloat():
		return ast.NewIdent("float64")
	case v.Kind == value.Number:
		return ast.NewIdent("int")
	case v.Kind == value.String || v.Kind == value.Bool:
		return ast.NewIdent(string(v.Kind))
	}
	return ast.NewIdent("any")
}

func (f *goFile) literal(v value.Value, t ast.Expr) (string, bool) {
	if f.isGeneric(t) || isInterface(t) {
		t = naturalType(v)
	}
	name, plain := types.ExprString(t), types.ExprString(f.underlying(t))
	switch v.Kind {
	case value.Null, value.Bool, value.Number, value.Code:
		return value.Go.Spell(v), true
	case value.String:
		if runes := []rune(v.Text); len(runes) == 1 && (plain == "rune" || plain == "byte") {
			return strconv.QuoteRune(runes[0]), true
		} else if plain == "[]byte" || plain == "[]rune" {
			return name + "(" + strconv.Quote(v.Text) + ")", true
		}
		return strconv.Quote(v.Text), true
	}
	if pointer, ok := t.(*ast.StarExpr); ok && v.Kind == value.Map {
		code, ok := f.literal(v, pointer.X)
		return "&" + code, ok
	}
	var parts []string
	for i, item := range v.Items {
		code, ok := f.item(v, i, f.underlying(t))
		if !ok || item.Kind == value.Cut {
			return "", false
		}
		if v.Kind == value.Map && i%2 == 1 {
			parts[len(parts)-1] += ": " + code
		} else {
			parts = append(parts, code)
		}
	}
	return name + "{" + strings.Join(parts, ", ") + "}", true
}

// item writes one element, key or field of a composite literal.
func (f *goFile) item(whole value.Value, i int, t ast.Expr) (string, bool) {
	item, isMap := whole.Items[i], whole.Kind == value.Map
	switch t := t.(type) {
	case *ast.ArrayType:
		code, ok := f.literal(item, t.Elt)
		return code, ok && !isMap
	case *ast.MapType:
		code, ok := f.literal(item, []ast.Expr{t.Key, t.Value}[i%2])
		return code, ok && isMap
	case *ast.StructType:
		position := 0
		for _, field := range t.Fields.List {
			for _, name := range field.Names {
				named := isMap && value.Fold(name.Name) == value.Fold(whole.Items[i-i%2].Text)
				if named && i%2 == 0 {
					return name.Name, true
				} else if named || !isMap && whole.Kind != value.List && position == i {
					return f.literal(item, field.Type)
				}
				position++
			}
		}
	}
	return "", false
}
