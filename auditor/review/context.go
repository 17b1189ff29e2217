package review

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/auditgate/auditgate/internal/llm"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

const (
	// contextTokens and surroundingTokens bound what is shown beside a unit when it
	// is screened, and when a claim about it is tried.
	contextTokens     = 600
	surroundingTokens = 1500
	declarationLines  = 12
	// namesakes is how many definitions or users of one name are shown.
	namesakes = 3
)

// definition is what a name stands for.
type definition struct {
	brief excerpt
	// origin, for an import, stands for brief in cache keys. Importing one more
	// name on the same line must not send every function back to the model.
	origin string
	// body is set for a function.
	body excerpt
}

func (c *code) define(s *sheet, spans []span, rest excerpt) {
	add := func(name string, one *definition) {
		if len(one.brief) > 0 && len(c.definitions[name]) < namesakes {
			c.definitions[name] = append(c.definitions[name], one)
		}
	}
	for _, one := range spans {
		brief := slices.Concat(s.classHeader(one.function), s.signature(one.function))
		function := &definition{brief: brief, body: s.excerpt(one.first, one.last)}
		for _, name := range namesOf(one.function) {
			add(name, function)
		}
	}
	for _, symbol := range s.File.Module().Symbols {
		for _, binding := range symbol.Bindings[:min(len(symbol.Bindings), namesakes)] {
			if imported := binding.Import; imported != nil {
				origin := imported.Module + " " + imported.Member
				add(symbol.Name, &definition{brief: s.importLines(imported), origin: origin})
			} else if binding.Kind != syntax.BindFunction {
				add(symbol.Name, &definition{brief: declaration(rest, binding.Declaration)})
			}
		}
	}
	s.mentions = mentionsIn(s.File)
}

// namesOf gives a method two names: ".save" and "Cart.save".
func namesOf(function *syntax.Function) []string {
	switch {
	case function == nil || function.Name == "":
		return nil
	case function.Class == "":
		return []string{function.Name}
	}
	return []string{"." + function.Name, function.Class + "." + function.Name}
}

// declaration is the first of the node's lines that lie in no function.
func declaration(rest excerpt, node syntax.Node) excerpt {
	if node.Parent().Is(kind.DecoratedDefinition) {
		node = node.Parent()
	}
	var lines excerpt
	for _, one := range rest[sort.Search(len(rest), func(i int) bool { return rest[i].number >= node.Line() }):] {
		switch {
		case one.number > node.EndLine():
			return lines
		case len(lines) == declarationLines:
			return append(lines, one.asGap())
		case !one.gap:
			lines = append(lines, one)
		}
	}
	return lines
}

func (s *sheet) importLines(imported *syntax.Import) excerpt {
	var lines excerpt
	numbers := []int{imported.Statement.Line(), imported.Node.Line(), imported.Statement.EndLine()}
	for _, number := range slices.Compact(numbers) {
		lines = append(lines, s.excerpt(number, number)...)
	}
	return lines
}

func (s *sheet) classHeader(function *syntax.Function) excerpt {
	if !function.ClassNode.Exists() {
		return nil
	}
	return s.excerpt(function.ClassNode.Line(), function.ClassNode.Line())
}

// signature is the function with a gap for its body.
func (s *sheet) signature(function *syntax.Function) excerpt {
	last := function.Body.Line()
	if colon := function.Body.PrevPart(); colon.IsToken(":") {
		last = max(colon.EndLine(), function.FirstLine())
	}
	lines := s.excerpt(function.FirstLine(), last)
	if last < function.LastLine() {
		lines = append(lines, line{lines[0].indent() + "    ...", s, function.LastLine(), true})
	}
	return lines
}

func mentionsIn(file *syntax.File) map[int][]string {
	mentions := map[int][]string{}
	for node := range file.Nodes() {
		name := ""
		switch role, symbol := node.Role(), node.Symbol(); {
		case node.IsUse() && (symbol == nil || symbol.Scope == file.Module()), node.Is(kind.CommandName):
			name = node.Text()
		case role == field.Attribute, role == field.Property, role == field.Field:
			name = "." + node.Text()
		default:
			continue
		}
		mentions[node.Line()] = append(mentions[node.Line()], name)
	}
	return mentions
}

// uses lists the names that the unit takes from outside itself, in order of first use.
func (c *code) uses(u *unit) []string {
	var names []string
	seen := map[string]bool{}
	use := func(name string) {
		if !seen[name] && len(c.definitions[name]) > 0 {
			seen[name], names = true, append(names, name)
		}
	}
	class := ""
	if u.function != nil {
		class = u.function.Class
	}
	use(class)
	for _, one := range u.lines {
		if one.gap {
			continue
		}
		for _, name := range u.sheet.mentions[one.number] {
			if strings.HasPrefix(name, ".") && len(c.definitions[class+name]) > 0 {
				name = class + name
			}
			use(name)
		}
	}
	return names
}

func (c *code) link() {
	for _, u := range c.units {
		for _, name := range c.uses(u) {
			if len(c.users[name]) < namesakes {
				c.users[name] = append(c.users[name], u)
			}
		}
	}
}

// shelf collects lines up to a number of tokens.
type shelf struct {
	lines excerpt
	room  int
}

func (s *shelf) put(lines excerpt) bool {
	size := lines.tokens()
	if size > s.room {
		return false
	}
	s.lines, s.room = append(s.lines, lines...), s.room-size
	return true
}

// contextOf returns the imports, declarations and signatures that the unit uses,
// and a text that changes only if their meaning does.
func (c *code) contextOf(u *unit, room int) (excerpt, string) {
	context := shelf{room: min(room, contextTokens)}
	var meanings []string
	if context.put(u.leadIn) {
		meanings = append(meanings, u.leadIn.String())
	}
	for _, name := range c.uses(u) {
		for _, one := range c.definitions[name] {
			if one.brief[0].sheet.Language == u.sheet.Language && context.put(one.brief) {
				meanings = append(meanings, cmp.Or(one.origin, one.brief.String()))
			}
		}
	}
	return context.lines, llm.Digest(meanings...)
}

// surroundingsOf adds to the unit's context the functions that could make a claim
// about it false: those it calls, its class's constructor, and those that call it.
func (c *code) surroundingsOf(u *unit, context excerpt, room int) excerpt {
	around := shelf{room: min(room, surroundingTokens)}
	around.put(context)
	names := c.uses(u)
	if u.function != nil && u.function.Class != "" {
		names = append(names, u.function.Class+".__init__", u.function.Class+".constructor")
	}
	for _, name := range names {
		for _, one := range c.definitions[name] {
			around.put(one.body)
		}
	}
	for _, name := range namesOf(u.function) {
		for _, user := range c.users[name] {
			around.put(user.lines)
		}
	}
	own := map[int]bool{}
	for _, one := range u.lines {
		own[one.number] = !one.gap
	}
	isOwn := func(l line) bool { return l.sheet == u.sheet && own[l.number] }
	return inSourceOrder(slices.DeleteFunc(around.lines, isOwn))
}
