package stdlib

import (
	_ "embed"
	"iter"
	"strings"
	"sync"
)

// table is written by generate/generate.py. Only its line starts are ever
// indexed, so it costs next to nothing to load. Each line reads
//
//	KEY MARK MEMBER...
//
// KEY is a module, or module:Class. MARK is '!' if the members are all there
// are, '~' if there may be more, '?' if they are not listed, and '=' if they
// are those of the key that follows. A MEMBER is a name, then any of
//
//	.                             it takes self
//	(REQUIRED,POSITIONAL,KEYWORD...)  KEYWORD * accepts any, ? hands others on, ~ means from a stub alone
//	:                             it is a class
//	>KEY                          the class of its result, or of its value
//
//go:embed table.txt
var table string

// listing is a line of the table without its key, or "" if there is no such line.
type listing string

var listings = sync.OnceValue(func() map[string]listing {
	all := make(map[string]listing, strings.Count(table, "\n"))
	for each := range strings.Lines(table) {
		// A checkout on Windows may have changed the line ends.
		key, text, _ := strings.Cut(strings.TrimRight(each, "\r\n"), " ")
		all[key] = listing(text)
	}
	return all
})

func listingOf(key string) listing {
	text := listings()[key]
	if text != "" && text[0] == '=' {
		return listingOf(string(text[2:]))
	}
	return text
}

func (l listing) lists() bool    { return l != "" && l[0] != '?' }
func (l listing) complete() bool { return l != "" && l[0] == '!' }

// member returns what follows a member's name. Members are sorted too.
func (l listing) member(name string) (details string, ok bool) {
	for rest := l.members(); rest != ""; {
		start := strings.LastIndexByte(rest[:len(rest)/2], ' ') + 1
		found := nameOf(rest[start:])
		if found > name {
			rest = rest[:start]
			continue
		}
		details, rest, _ = strings.Cut(rest[start+len(found):], " ")
		if found == name {
			return details, true
		}
	}
	return "", false
}

func (l listing) members() string { return string(l[min(len(l), 2):]) }

func (l listing) names() iter.Seq[string] {
	return func(yield func(string) bool) {
		for entry := range strings.FieldsSeq(l.members()) {
			if !yield(nameOf(entry)) {
				return
			}
		}
	}
}

func nameOf(entry string) string {
	for end := range len(entry) {
		switch entry[end] {
		case '.', '(', ':', '>', ' ':
			return entry[:end]
		}
	}
	return entry
}
