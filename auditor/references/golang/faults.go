package golang

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/spelling"
	"github.com/auditgate/auditgate/internal/words"
)

// code is the kind of an error, as the standard library's internal/types/errors numbers them for good.
type code int

const (
	otherError    code = 0
	unknownModule code = -1 // this and the next are not the type checker's
	importCycle   code = -2

	otherPackageName       code = 3
	brokenImport           code = 6
	unusedImport           code = 8
	duplicateDeclaration   code = 10
	wrongAssignCount       code = 17
	invalidIfaceAssign     code = 21
	incompatibleAssign     code = 23
	duplicateMethod        code = 34
	mismatchedTypes        code = 46
	missingLiteralField    code = 66
	undeclaredImportedName code = 73
	unexportedName         code = 74
	undeclaredName         code = 75
	missingFieldOrMethod   code = 76
	unusedVariable         code = 101
	missingReturn          code = 102
	wrongResultCount       code = 103
	wrongArgumentCount     code = 126
)

// codeOf reads the field that go/types keeps for tools, as x/tools does.
func codeOf(failure types.Error) code {
	if field := reflect.ValueOf(failure).FieldByName("go116code"); field.IsValid() {
		return code(field.Int())
	}
	return otherError
}

// fault is an error in a unit.
type fault struct {
	code                  code
	at                    token.Position
	subject, message, fix string
	related               []audit.Place
	// folder is that of the package which lacks the subject, or which is missing.
	folder string
	// mendable marks what another file of the same change could cure.
	mendable bool
}

func (c *checker) faultAt(at token.Pos, kind code, message string) fault {
	return fault{code: kind, at: c.files.PositionFor(at, false), message: message}
}

func (c *checker) placeAt(at token.Pos, message string) audit.Place {
	position := c.files.PositionFor(at, false)
	return audit.Place{Path: position.Filename, Line: position.Line, Message: message}
}

// enclosing returns the nodes around a position, the innermost first and the file last.
func (c *checker) enclosing(at token.Pos) []ast.Node {
	for _, file := range c.sources {
		if file.FileStart <= at && at <= file.FileEnd {
			nodes, _ := astutil.PathEnclosingInterval(file, at, at)
			return nodes
		}
	}
	return nil
}

// isCertain is false for an error that may only follow from a package that could not be read.
func (c *checker) isCertain(failure types.Error) bool {
	kind, nodes := codeOf(failure), c.enclosing(failure.Pos)
	if kind == brokenImport || len(nodes) == 0 {
		return false
	}
	if !c.result.gaps {
		return true
	}
	file := nodes[len(nodes)-1].(*ast.File)
	switch kind {
	case duplicateDeclaration: // the name of a package that was not read is a guess
		_, isImport := innermost[*ast.ImportSpec](nodes)
		return !isImport && !strings.Contains(failure.Msg, "through import")
	case undeclaredName:
		return !c.mayBeImported(nodes, file)
	case missingFieldOrMethod:
		selector, _ := innermost[*ast.SelectorExpr](nodes)
		return selector != nil && isWhole(c.values[selector.X].Type, map[types.Type]bool{})
	case unusedImport:
		spec, _ := innermost[*ast.ImportSpec](nodes)
		return spec != nil && likelyName(spec) != "." && !strings.Contains(failure.Msg, " as ") &&
			mentions(file, likelyName(spec)) == 0
	case unusedVariable:
		name, _ := nodes[0].(*ast.Ident)
		return name != nil && len(nodes) > 1 && mentions(nodes[len(nodes)-2], name.Name) == 1
	case otherPackageName, undeclaredImportedName, unexportedName, duplicateMethod,
		wrongArgumentCount, missingReturn, missingLiteralField, wrongAssignCount, wrongResultCount,
		incompatibleAssign, invalidIfaceAssign, mismatchedTypes:
		return !words.ContainsAny(failure.Msg, "invalid type", "unknown type") && !c.namesUnreadType(failure)
	}
	return false
}

var typeNamePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:(\w+)\.)?(\w+)`) })

// namesUnreadType reports whether an error speaks of a type that is only a name for one that could not be read,
// as with "type Result *absent.Row", or of a type parameter that such a type constrains.
func (c *checker) namesUnreadType(failure types.Error) bool {
	scope := cmp.Or(c.pkg.Scope().Innermost(failure.Pos), c.pkg.Scope())
	return slices.ContainsFunc(typeNamePattern().FindAllStringSubmatch(failure.Msg, -1), func(name []string) bool {
		_, object := scope.LookupParent(cmp.Or(name[1], name[2]), token.NoPos)
		if qualifier, ok := object.(*types.PkgName); ok {
			object = qualifier.Imported().Scope().Lookup(name[2])
		}
		if _, isType := object.(*types.TypeName); !isType {
			return false
		}
		meaning := object.Type().Underlying()
		_, isStruct := meaning.(*types.Struct)
		_, isParameter := object.Type().(*types.TypeParam)
		return !isStruct && (isParameter || !types.IsInterface(meaning)) &&
			strings.Contains(meaning.String(), "invalid type")
	})
}

// isWhole reports whether all that a type embeds is known, and so all its members.
func isWhole(t types.Type, seen map[types.Type]bool) bool {
	if t == nil || seen[t] {
		return t != nil
	}
	seen[t] = true
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Kind() != types.Invalid
	case *types.Pointer:
		return isWhole(t.Elem(), seen)
	case *types.Struct:
		for field := range t.Fields() {
			if field.Embedded() && !isWhole(field.Type(), seen) {
				return false
			}
		}
	case *types.Interface:
		for embedded := range t.EmbeddedTypes() {
			if !isWhole(embedded, seen) {
				return false
			}
		}
	}
	return true
}

// mayBeImported reports whether an undeclared name could come from an import that was not read.
func (c *checker) mayBeImported(nodes []ast.Node, file *ast.File) bool {
	_, qualifies := nodes[min(1, len(nodes)-1)].(*ast.SelectorExpr)
	_, isKey := nodes[min(1, len(nodes)-1)].(*ast.KeyValueExpr) // a field of a struct that is not known
	return isKey || slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool {
		return c.load(pathOf(spec)).Package == nil && (likelyName(spec) == "." || spec.Name == nil && qualifies)
	})
}

func mentions(within ast.Node, name string) (count int) {
	for n := range ast.Preorder(within) {
		if each, ok := n.(*ast.Ident); ok && each.Name == name {
			count++
		}
	}
	return count
}

func innermost[N ast.Node](nodes []ast.Node) (none N, ok bool) {
	for _, n := range nodes {
		if found, ok := n.(N); ok {
			return found, true
		}
	}
	return none, false
}

var stringPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*(?:"|$)|` + "`[^`]*`")
})

func (c *checker) explain(failure types.Error) fault {
	f := c.faultAt(failure.Pos, codeOf(failure), strings.ReplaceAll(failure.Msg, "\n\t\t", "; "))
	f.message, f.fix = strings.ReplaceAll(f.message, "\n\t", "; "), "change the code so that it compiles"
	if f.code != unusedImport { // the checker reads unmasked source, and a string may be a secret
		f.message = stringPattern().ReplaceAllStringFunc(f.message, func(text string) string {
			name := strings.Trim(text, `"`)
			if strings.Contains(name, "/") && reaches(c.pkg, name, map[*types.Package]bool{}) {
				return text
			}
			return `"..."`
		})
	}
	nodes := c.enclosing(failure.Pos)
	if name, ok := nodes[0].(*ast.Ident); ok {
		f.subject = name.Name
	}
	switch f.code {
	case undeclaredName, undeclaredImportedName, unexportedName, missingFieldOrMethod, missingLiteralField:
		c.offerNames(&f, nodes)
	case unusedImport, unusedVariable:
		f.fix = "use it, or remove it"
	case duplicateDeclaration, duplicateMethod:
		f.fix = "rename one of the two, or remove it"
	case wrongArgumentCount, incompatibleAssign, invalidIfaceAssign, wrongAssignCount:
		c.relateCallee(&f, nodes)
	}
	return f
}

// offerNames names what does exist where a name was not found.
func (c *checker) offerNames(f *fault, nodes []ast.Node) {
	var names []string
	home, at := c.pkg, nodes[0].Pos()
	selector, selected := nodes[min(1, len(nodes)-1)].(*ast.SelectorExpr)
	literal, _ := innermost[*ast.CompositeLit](nodes)
	switch {
	case f.code == missingLiteralField && literal != nil && literal.Type != nil:
		names, home = c.membersOf(literal.Type)
	case f.code != undeclaredName && selected:
		names, home = c.membersOf(selector.X)
	case f.code == undeclaredName:
		for scope := c.pkg.Scope().Innermost(at); scope != nil && scope != types.Universe; scope = scope.Parent() {
			names = append(names, scope.Names()...)
		}
		if call, isCall := nodes[min(1, len(nodes)-1)].(*ast.CallExpr); isCall && call.Fun == nodes[0] {
			names = slices.DeleteFunc(names, func(name string) bool { return !c.mayBeCalled(name, at) })
		}
	}
	if home != c.pkg {
		names = slices.DeleteFunc(names, func(name string) bool { return !token.IsExported(name) })
	}
	f.fix = spelling.Offer(f.subject, slices.Values(names), "declare it, or use one that is there")
	if home != nil {
		f.folder, _ = c.locate(c.module, strings.TrimSuffix(home.Path(), "_test"))
	}
	f.mendable = home != nil && isOwn(f.folder) && spelling.Nearest(f.subject, slices.Values(names)) == ""
	if f.code == undeclaredName && selected {
		if _, why := c.locate(c.module, f.subject); why == present {
			f.fix, f.mendable = `import "`+f.subject+`"`, false
		}
	} else if home != nil && !isOwn(f.folder) {
		f.fix = spelling.Offer(f.subject, slices.Values(names), "use one that it has")
	}
}

// mayBeCalled is true of a name that stands, at a position, for a type or a function other than a test.
func (c *checker) mayBeCalled(name string, at token.Pos) bool {
	_, object := c.pkg.Scope().Innermost(at).LookupParent(name, at)
	if object == nil || words.HasAnyPrefix(name, "Test", "Benchmark") && isTest(c.fileOf(object.Pos())) {
		return false
	}
	_, isType := object.(*types.TypeName)
	_, isFunction := object.Type().Underlying().(*types.Signature)
	return isType || isFunction
}

// membersOf lists what may follow an expression and a dot, and gives the package that declares it.
func (c *checker) membersOf(owner ast.Expr) (names []string, home *types.Package) {
	if name, ok := owner.(*ast.Ident); ok {
		if qualifier, ok := c.uses[name].(*types.PkgName); ok {
			return qualifier.Imported().Scope().Names(), qualifier.Imported()
		}
	}
	value := c.values[owner]
	if value.Type == nil {
		return nil, nil
	}
	for _, method := range typeutil.IntuitiveMethodSet(value.Type, nil) {
		names = append(names, method.Obj().Name())
	}
	if pointer, ok := value.Type.Underlying().(*types.Pointer); ok {
		value.Type = pointer.Elem()
	}
	if fields, ok := value.Type.Underlying().(*types.Struct); ok {
		for field := range fields.Fields() {
			names = append(names, field.Name())
		}
	}
	if named, ok := types.Unalias(value.Type).(*types.Named); ok {
		home = named.Obj().Pkg()
	}
	return names, home
}

// relateCallee gives the signature of the function that an error's call does not fit.
func (c *checker) relateCallee(f *fault, nodes []ast.Node) {
	call, ok := innermost[*ast.CallExpr](nodes)
	if assignment, isOne := innermost[*ast.AssignStmt](nodes); f.code == wrongAssignCount && isOne {
		call, ok = assignment.Rhs[0].(*ast.CallExpr)
	} else if f.code != wrongArgumentCount && !strings.Contains(f.message, " in argument to ") {
		return
	}
	if !ok {
		return
	}
	name, _ := call.Fun.(*ast.Ident)
	if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
		name = selector.Sel
	}
	callee, ok := c.uses[name].(*types.Func)
	if !ok {
		return
	}
	signature := types.TypeString(callee.Type(), (*types.Package).Name)
	f.subject, f.fix = callee.Name(), "call it as "+callee.Name()+strings.TrimPrefix(signature, "func")
	if place := c.placeAt(callee.Pos(), "it is declared here"); place.Path != "" && isOwn(place.Path) {
		f.related, f.mendable = append(f.related, place), place.Path != f.at.Filename
	}
}
