package jsmodules

import (
	"cmp"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/words"
)

// Outline is what one file shows of what it offers.
type Outline struct {
	Exports map[string]*Definition
	// Locals are the classes and imports at the top of the file.
	Locals map[string]*Definition
	// Stars are the modules all of whose names it passes on.
	Stars []string
	// Open says that it may offer any other name.
	Open bool
	// CommonJS is set unless the file is sure to be an ES module.
	CommonJS bool
	// Callable is set where module.exports is a function or a class.
	Callable bool

	// unread holds the words of the statements that the grammar could not read.
	unread map[string]bool
}

// source is a file whose outline is worked out once, if at all.
type source struct {
	file    *project.File
	outline func() *Outline
	// spellsItsExports is set if it can offer no name that its text lacks.
	spellsItsExports func() bool
}

func (s *source) raw() string {
	raw, _ := s.file.Raw() // what cannot be read has an open outline
	return raw
}

type sourceKey string

func (m Modules) source(name string) *source {
	return readShared(m, sourceKey(name), name, func(file *project.File) *source {
		s := &source{file: file}
		s.spellsItsExports = sync.OnceValue(func() bool {
			raw := s.raw()
			return (strings.Contains(raw, "\nexport ") || strings.HasPrefix(raw, "export ")) &&
				!words.ContainsAny(raw, "exports", "export *", "export*", "export type *", "export =", "export=", `\u`)
		})
		s.outline = sync.OnceValue(func() *Outline {
			cacheKind := "script outline" + path.Ext(name)
			if IsDeclaration(name) {
				cacheKind += ".d"
			}
			return project.Cached(m.tree.Project, cacheKind, s.raw(), func() *Outline {
				return outlineOf(name, file.Syntax())
			})
		})
		return s
	})
}

// Outline returns that of a file. It is open if the file is missing, or is not valid code.
func (m Modules) Outline(name string) *Outline {
	if IsScript(name) {
		if source := m.source(name); source != nil {
			return source.outline()
		}
	}
	return &Outline{Open: true}
}

// mayOffer is false if a file's text rules a name out, which saves parsing most of the files behind a barrel.
func (s *source) mayOffer(name string) bool {
	return name == "default" || !s.spellsItsExports() || strings.Contains(s.raw(), name)
}

func outlineOf(name string, file *syntax.File) *Outline {
	if file == nil || len(file.Errors) > 0 {
		return &Outline{Open: true}
	}
	o := &Outline{Exports: map[string]*Definition{}, Locals: map[string]*Definition{}, unread: map[string]bool{}}
	isModule := IsModule(file)
	if file.Root().Is(kind.Error) {
		o.addUnread(file.Root())
	}
	for statement := range file.Root().Children() {
		if statement.HasError() {
			o.addUnread(statement)
		}
		if statement.Is(kind.ExportStatement) {
			o.addExport(statement)
		}
	}
	for _, symbol := range file.Module().Symbols {
		if first := symbol.Bindings[0]; first.Kind != syntax.BindFunction {
			if local := Describe(symbol); local.Kind == Class || local.Kind == Link {
				o.Locals[local.Name] = local
			}
		}
		if IsDeclaration(name) && symbol.Bindings[0].Import == nil { // which may export all that it declares
			o.unread[strings.Clone(symbol.Name)] = true
		}
	}
	switch {
	case IsDeclaration(name):
		o.Open, o.CommonJS = o.Open || !isModule, true
	case len(o.Exports)+len(o.Stars) == 0:
		o.addCommonJS(file)
		o.CommonJS = len(o.Exports)+len(o.Stars) > 0 || !isModule && path.Ext(name) != ".mjs"
	case strings.Contains(file.Source, "module.exports") || path.Ext(name) == ".cts":
		o.CommonJS = true
		o.addCommonJS(file)
	}
	return o
}

// IsModule reports whether a file has an import or an export statement.
func IsModule(file *syntax.File) bool {
	return file.Root().ChildOfKind(kind.ImportStatement, kind.ExportStatement).Exists()
}

func (o *Outline) addExport(statement syntax.Node) {
	from, scope := "", statement.Scope()
	if source := statement.Field(field.Source); source.Exists() {
		from = KeyOf(source)
	}
	declaration := statement.Field(field.Declaration)
	switch whole := statement.ChildOfKind(kind.NamespaceExport); {
	case statement.HasToken("="):
		o.Open = true
	case statement.HasToken("default"):
		value := cmp.Or(declaration.Field(field.Name), statement.Field(field.Value), declaration)
		definition := &Definition{Name: "default", Line: statement.Line()}
		if symbol := value.Symbol(); symbol != nil {
			definition = Describe(symbol)
		} else if o.Exports["default"] == nil && value.Exists() {
			definition.describeValue(value)
		}
		o.Exports["default"] = definition
	case whole.Exists():
		name := cmp.Or(KeyOf(whole.Child(0)), "default")
		o.Exports[name] = &Definition{Kind: Link, Name: name, Line: whole.Line(), From: from}
	case statement.HasToken("*"):
		o.Stars = append(o.Stars, from)
	case declaration.Exists():
		o.addDeclared(declaration)
	}
	for item := range statement.ChildOfKind(kind.ExportClause).Children() {
		name := item.Field(field.Name)
		definition := defined(cmp.Or(item.Field(field.Alias), name))
		exported := definition.Name
		if from != "" {
			definition.Kind, definition.From, definition.Member = Link, from, KeyOf(name)
		} else if symbol := scope.Own(KeyOf(name)); symbol != nil {
			definition = Describe(symbol)
		}
		o.Exports[exported] = definition
		o.Open = o.Open || exported == "module.exports"
	}
}

// addDeclared exports each name that a declaration binds.
func (o *Outline) addDeclared(declaration syntax.Node) {
	if declaration.Is(kind.AmbientDeclaration) {
		declaration = declaration.Child(0)
	}
	names := []syntax.Node{cmp.Or(declaration.Field(field.Name), declaration.Child(0))}
	if declaration.Is(kind.LexicalDeclaration, kind.VariableDeclaration) {
		names = nil
		for declarator := range declaration.Children() {
			for n := range declarator.Field(field.Name).Descendants() {
				if n.Symbol() != nil && !n.IsUse() {
					names = append(names, n)
				}
			}
		}
	}
	for _, name := range names {
		for name.Is(kind.NestedIdentifier, kind.MemberExpression) { // namespace a.b
			name = name.Child(0)
		}
		if symbol := name.Symbol(); symbol == nil {
			o.Exports[KeyOf(name)] = defined(name)
		} else if o.Exports[symbol.Name] == nil {
			o.Exports[KeyOf(name)] = Describe(symbol)
		}
	}
}

var (
	wordPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL\pN_$]+`) })
	starPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\bexport\s*(?:type\s*)?\*\s*from\s*["']([^"']+)`)
	})
)

// addUnread allows for whatever a statement with a gap in it may export.
func (o *Outline) addUnread(statement syntax.Node) {
	text := strings.Clone(statement.Text())
	if statement.Is(kind.ExportStatement) && statement.Field(field.Declaration).Field(field.Name).Exists() &&
		!strings.Contains(text[1:], "export ") {
		return // the gap is inside one named declaration
	}
	for _, word := range wordPattern().FindAllString(text, -1) {
		o.unread[word] = true
	}
	for _, star := range starPattern().FindAllStringSubmatch(text, -1) {
		o.Stars = append(o.Stars, star[1])
	}
	o.Open = o.Open || words.ContainsAny(text, "exports", "export =") || strings.HasSuffix(text, "export")
}
