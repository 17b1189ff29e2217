package languages

import (
	"cmp"
	"path"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language"
)

// index finds a language by one of its language.Names.
type index struct {
	labels, extensions, files, interpreters, loose map[string]audit.Language
}

func indexOf[L language.Language](all []L) *index {
	words := func(pick func(L, language.Names) string) map[string]audit.Language {
		found := map[string]audit.Language{}
		for _, one := range all {
			for word := range strings.FieldsSeq(pick(one, one.Names())) {
				found[word] = one.Name()
			}
		}
		return found
	}
	return &index{
		labels: words(func(one L, names language.Names) string {
			return string(one.Name()) + " " + names.Labels
		}),
		extensions:   words(func(_ L, names language.Names) string { return names.Extensions }),
		files:        words(func(_ L, names language.Names) string { return names.Files }),
		interpreters: words(func(_ L, names language.Names) string { return names.Interpreters }),
		loose:        words(func(_ L, names language.Names) string { return names.Loose }),
	}
}

// Most runs meet only languages with a parser, and never build the second index.
var (
	parsedIndex   = sync.OnceValue(func() *index { return indexOf(WithParser()) })
	unparsedIndex = sync.OnceValue(func() *index { return indexOf(WithoutParser()) })
)

func lookUp(find func(*index) audit.Language) audit.Language {
	if found := find(parsedIndex()); found != "" {
		return found
	}
	return find(unparsedIndex())
}

const versionMarks = "0123456789."

// Named returns the language that a name, fence label or file extension stands
// for, or "" if it is no programming language known here.
func Named(name string) audit.Language {
	name = strings.ToLower(name)
	if name == string(audit.Notebook) || name == "ipynb" {
		return audit.Notebook
	}
	bare := strings.TrimRight(name, versionMarks+"-_")
	if len(bare) < 2 {
		bare = name // "c4" and "s3" are no versions of C or of assembly
	}
	return lookUp(func(in *index) audit.Language {
		return cmp.Or(in.labels[name], in.extensions[name], in.labels[bare], in.extensions[bare])
	})
}

// OfPath returns the language that a file's name stands for, or "" if the name
// does not mark it as source code.
func OfPath(name string) audit.Language {
	base, extension := nameAndExtension(name)
	if extension == "ipynb" {
		return audit.Notebook
	}
	return lookUp(func(in *index) audit.Language { return cmp.Or(in.files[base], in.extensions[extension]) })
}

// IsLoose reports whether a file's name marks a variant of its language, in which
// neither a syntax error nor an undefined name is certain.
func IsLoose(name string) bool {
	base, extension := nameAndExtension(name)
	return parsedIndex().loose[base] != "" || parsedIndex().loose[extension] != ""
}

func nameAndExtension(name string) (base, extension string) {
	base = strings.ToLower(path.Base(name))
	return base, strings.TrimPrefix(path.Ext(base), ".")
}

// OfShebang returns the language that a "#!" line names, if there is one. A
// program that is not known here names a language of its own.
func OfShebang(text string) audit.Language {
	line, found := strings.CutPrefix(strings.TrimPrefix(text, "\ufeff"), "#!")
	if !found {
		return ""
	}
	line, _, _ = strings.Cut(line[:min(len(line), 512)], "\n")
	if known := OfCommand(line); known != "" {
		return known
	}
	for _, program := range programsIn(line) {
		// An inner attribute of Rust starts with "#!" too.
		if program != "env" && strings.HasPrefix(strings.TrimSpace(line), "/") {
			return audit.Language(program)
		}
	}
	return ""
}

// OfCommand returns the language that the interpreter in a command line runs. It
// takes the last of the leading programs, so "uv run bash" is shell.
func OfCommand(line string) (found audit.Language) {
	for _, program := range programsIn(line) {
		known := lookUp(func(in *index) audit.Language { return in.interpreters[program] })
		if found == "" && known == "" {
			known = Named(program)
		}
		if found = cmp.Or(known, found); known != "" && !isLauncher(program) {
			break
		}
	}
	return found
}

func isLauncher(program string) bool {
	return program == "uv" || program == "poetry" || program == "pipenv" || program == "busybox"
}

// programsIn returns the words of a command that could name a program, without folder or version.
func programsIn(line string) (programs []string) {
	for word := range strings.FieldsSeq(strings.ReplaceAll(line, `\`, "/")) {
		word = strings.TrimPrefix(strings.TrimPrefix(word, "--split-string="), "-S")
		word = strings.ToLower(strings.Trim(word, `"'`))
		if word == "" || word[0] == '-' || strings.Contains(word, "=") {
			continue
		}
		word = strings.TrimSuffix(path.Base(word), ".exe")
		if at := strings.IndexAny(word, versionMarks+"@"); at > 0 { // python3.13t, node@22
			word = strings.TrimSuffix(word[:at], "-")
		}
		programs = append(programs, word)
	}
	return programs
}

// OfFile returns the language that a file's name or "#!" line gives, or "" if it is not source code.
func OfFile(name, text string) audit.Language {
	if named := OfPath(name); named != "" {
		return named
	}
	return OfShebang(text)
}
