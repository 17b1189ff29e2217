package route

import (
	"cmp"
	"html"
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language"
	"github.com/auditgate/auditgate/internal/language/languages"
)

func isPageLanguage(name audit.Language) bool {
	pages := []audit.Language{language.HTML, language.Vue, language.Svelte, language.Astro, language.Template}
	return slices.Contains(pages, name)
}

// isPage knows markup with a script in it, which a parser of JSX would take for an element's text.
func isPage(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text), "<") && !strings.HasPrefix(strings.TrimSpace(text), "<?php") &&
		strings.Contains(strings.ToLower(text), "<script") && !strings.Contains(text, "\n```")
}

type pagePatterns struct {
	// element matches a comment, a style, or a script with its attributes and its code.
	element *regexp.Regexp
	// dialect matches the attribute that names a script's language.
	dialect *regexp.Regexp
	// handler matches an attribute whose value is JavaScript.
	handler *regexp.Regexp
}

var pageParts = sync.OnceValue(func() pagePatterns {
	const attributes, value = `((?:\s(?:[^>"']|"[^"]*"|'[^']*')*)?)`, `(?:"([^"]*)"|'([^']*)'|([^\s>]+))`
	return pagePatterns{
		element: regexp.MustCompile(`(?is)<!--.*?(?:-->|\z)|<style[\s>].*?(?:</style|\z)|` +
			`<script` + attributes + `>(.*?)(?:</script[^>]*>|\z)`),
		dialect: regexp.MustCompile(`(?i)\s(?:lang|type)\s*=\s*["']?(?:\w+/(?:x-)?)?([\w+.-]+)`),
		handler: regexp.MustCompile(`(?i)\s(?:on[a-z]+|@[\w.:-]+|(?:v|x|hx)-(?:on[\w.:-]*|init))\s*=\s*` + value +
			`|=\s*(?:"\s*javascript:([^"]*)"|'\s*javascript:([^']*)')`),
	}
})

// page is markup, from which stretches can be cut with the numbers of their lines.
type page struct {
	excerpt
	source string
	starts []int // of the lines
}

func (p *page) cut(start, end int) (stretch excerpt) {
	first := sort.SearchInts(p.starts, start+1) - 1
	for i, line := range excerptOf(p.source[start:end]).lines {
		stretch.add(line, p.numbers[first+i])
	}
	return stretch
}

// addPage takes a page's scripts and handlers. They are fragments: a server may
// fill parts in, and a framework or another script may supply their names.
func (g *gathering) addPage(name audit.Language, text excerpt) {
	p := page{excerpt: text, source: text.text(), starts: []int{0}}
	for _, line := range text.lines[:len(text.lines)-1] {
		p.starts = append(p.starts, p.starts[len(p.starts)-1]+len(line)+1)
	}
	var markup, handlers excerpt
	done, first := 0, len(g.blocks)
	front, _, found := strings.Cut(p.source, "\n---\n")
	if name == language.Astro && found && strings.HasPrefix(front, "---") {
		g.addProgram(audit.TypeScript, p.cut(len("---"), len(front)), true)
		done = len(front)
	}
	keep := func(end int) {
		markup.extend(p.cut(done, end))
		handlers.extend(p.handlers(done, end))
	}
	for _, at := range pageParts().element.FindAllStringSubmatchIndex(p.source, -1) {
		if at[0] < done {
			continue
		}
		keep(at[0])
		if done = at[1]; at[4] >= 0 {
			handlers.extend(p.handlers(at[2], at[3]))
			g.addScript(name, p.source[at[2]:at[3]], p.cut(at[4], at[5]))
		} else if text := p.source[at[0]:at[1]]; strings.Contains(strings.ToLower(text), "<script") && !isClosed(text) {
			const reason = "a script after a comment or style that is never closed was not read"
			g.skip(p.cut(at[0], at[1]).numbers[0], reason)
		}
	}
	keep(len(p.source))
	g.addProgram(audit.JavaScript, handlers, true)
	g.addMarkup(name, markup, len(g.blocks) > first)
}

func isClosed(element string) bool {
	return strings.HasSuffix(element, "-->") || strings.HasSuffix(strings.ToLower(element), "</style")
}

func (g *gathering) addScript(page audit.Language, attributes string, code excerpt) {
	name := audit.JavaScript
	if page == language.Astro {
		name = audit.TypeScript
	}
	for _, said := range pageParts().dialect.FindAllStringSubmatch(attributes, -1) {
		switch word := strings.ToLower(said[1]); {
		case word == "mpy":
			name = audit.Python
		case strings.Contains(word, "json"), word == "importmap", word == "speculationrules", word == "html",
			strings.Contains(word, "template"):
			return
		default:
			name = cmp.Or(languages.Named(word), name)
		}
	}
	if isPageLanguage(name) {
		name = audit.JavaScript
	}
	g.addProgram(name, code, true)
}

// handlers returns, each as a function, the attributes between two offsets that call something.
func (p *page) handlers(start, end int) (code excerpt) {
	for _, at := range pageParts().handler.FindAllStringSubmatchIndex(p.source[start:end], -1) {
		group := 2 + slices.IndexFunc(at[2:], func(offset int) bool { return offset >= 0 })
		body := p.cut(start+at[group], start+at[group+1])
		// Braces start an expression of Svelte's or a template's, which the markup's gap stands for.
		if text := body.text(); !strings.Contains(text, "(") || strings.HasPrefix(text, "{") {
			continue
		}
		code.add("(() => {", body.numbers[0])
		for i, line := range body.lines {
			code.add(strings.Join(strings.FieldsFunc(html.UnescapeString(line), isLineEnd), " "), body.numbers[i])
		}
		code.add("});", body.numbers[len(body.numbers)-1])
	}
	return code
}

func isLineEnd(r rune) bool { return r == '\n' || r == '\r' }

// addMarkup keeps a component's or a template's markup for the review, and names
// its first expression. Plain HTML holds no code but its scripts.
func (g *gathering) addMarkup(name audit.Language, markup excerpt, hasScripts bool) {
	at := slices.IndexFunc(markup.lines, func(line string) bool {
		if name == language.HTML {
			return strings.Contains(line, "<?php") || strings.Contains(line, "<%") ||
				strings.Contains(line, "<py-script")
		}
		return strings.Contains(line, "(") || strings.Contains(line, "<%")
	})
	if at >= 0 {
		g.skip(markup.numbers[at], "the expressions in a page's markup were not parsed")
	}
	if !markup.isBlank() && (name != language.HTML || at >= 0 && !hasScripts) {
		g.blocks = append(g.blocks, block{Piece: markup.piece(name), alone: true})
	}
}
