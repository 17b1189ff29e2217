package route

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language"
	"github.com/auditgate/auditgate/internal/language/languages"
)

// cells turns a notebook's cells, with IPython's magics, into the code that they run.
type cells struct {
	gathering
	kernel audit.Language
	// main is the kernel's own code, shell that of the "!" lines, and fields the Python within those lines.
	main, shell, fields excerpt
}

type magicPatterns struct {
	// line captures the indentation and any assignment, the mark or the magic's name, and the rest.
	line *regexp.Regexp
	help *regexp.Regexp
	// bare is a cell of one line that IPython runs as a magic without its "%".
	bare *regexp.Regexp
	// options are those that come before the statement in %timeit -n 5 f().
	options *regexp.Regexp
	// field is a Python call that IPython works out inside a shell line.
	field *regexp.Regexp
}

var magics = sync.OnceValue(func() magicPatterns {
	return magicPatterns{
		line:    regexp.MustCompile(`^(\s*(?:[\w.]+(?:, *[\w.]+)* *= *)?)(?:(!!?)((?:[^=].*)?)|%+([a-zA-Z]\w*)(.*))$`),
		help:    regexp.MustCompile(`^(\s*)(?:[?%]*[\w.*]+\?+|\?+%*[\w.*]+)$`),
		bare:    regexp.MustCompile(`^(?:(?:ls|pwd)$|(?:pip|conda|cd|ls|cat|mkdir) +[\w.~/-].*$)`),
		options: regexp.MustCompile(`^(?:\s+(?:-[nrpilsTDfmbu] ?[\w./]+\b|--?[a-zA-Z][\w-]*))*\s+`),
		field:   regexp.MustCompile(`\{([\w.]+\([^{}]*\))\}`),
	}
})

func (c *cells) addCell(cell excerpt) {
	for {
		first := slices.IndexFunc(cell.lines, func(line string) bool { return strings.TrimSpace(line) != "" })
		if first < 0 {
			return
		}
		magic, isCellMagic := strings.CutPrefix(strings.TrimSpace(cell.lines[first]), "%%")
		if !isCellMagic {
			c.addCode(cell)
			return
		}
		name, arguments, _ := strings.Cut(strings.ReplaceAll(magic, "\t", " "), " ")
		number := cell.numbers[first]
		if cell = cell.from(first + 1); !wrapsCode(name) {
			c.addMagicCell(name, arguments, cell)
			return
		}
		// The rest of the line may be a statement that sets the cell up.
		setup := statementIn(" " + arguments)
		if name != "capture" && strings.ContainsAny(setup, "=( ") && isPython(setup) {
			c.main.add(setup, number)
		}
	}
}

// wrapsCode holds for the magics that run the kernel's own code, to time it or watch it.
func wrapsCode(magic string) bool {
	return slices.Contains([]string{"time", "timeit", "capture", "prun", "debug", "memit", "lprun", "mprun"}, magic)
}

func statementIn(arguments string) string {
	return strings.TrimSpace(arguments[len(magics().options.FindString(arguments)):])
}

// addMagicCell takes a cell that another program runs, or that is written to a file.
func (c *cells) addMagicCell(magic, arguments string, body excerpt) {
	switch magic {
	case "markdown", "md", "latex":
	case "svg", "SVG", "HTML":
		c.addProgram(language.HTML, body, true)
	case "!", "sx", "system":
		c.shell.extend(body)
	case "file", "writefile":
		words := strings.Fields(strings.NewReplacer(`"`, "", "'", "").Replace(arguments))
		appends := slices.Contains(words, "-a") || slices.Contains(words, "--append")
		path := strings.Join(slices.DeleteFunc(words, func(word string) bool { return word[0] == '-' }), " ")
		name := cmp.Or(languages.OfFile(path, body.text()), kindOfFile(path))
		c.addProgram(name, body, appends || languages.IsLoose(path))
	case "script":
		unknown := audit.Language("%%script " + strings.TrimSpace(arguments))
		c.addRunBy(cmp.Or(languages.OfCommand(arguments), unknown), body)
	default:
		c.addRunBy(cmp.Or(languages.OfCommand(magic), audit.Language("%%"+magic)), body)
	}
}

func (c *cells) addRunBy(name audit.Language, body excerpt) {
	switch name {
	case c.kernel:
		c.main.extend(body)
	case audit.Shell:
		c.shell.extend(body)
	default:
		c.addProgram(name, body, false)
	}
}

// addCode takes a cell in the kernel's language.
func (c *cells) addCode(cell excerpt) {
	if c.kernel != audit.Python {
		c.main.extend(cell)
		return
	}
	if text := strings.TrimSpace(cell.text()); magics().bare.MatchString(text) {
		if strings.ContainsAny(text, "|;&$`") {
			c.shell.extend(cell)
		}
		return
	}
	isMagic := func(line string) bool { return magics().line.MatchString(line) || magics().help.MatchString(line) }
	if !slices.ContainsFunc(cell.lines, isMagic) || isPython(cell.text()) {
		c.main.extend(cell)
		return
	}
	for i := 0; i < len(cell.lines); i++ {
		line, number := cell.lines[i], cell.numbers[i]
		if isMagic(line) {
			var joined strings.Builder
			for ; strings.HasSuffix(cell.lines[i], `\`) && i+1 < len(cell.lines); i++ {
				joined.WriteString(strings.TrimSuffix(cell.lines[i], `\`))
			}
			line = joined.String() + cell.lines[i]
		}
		c.main.add(c.pythonFor(line, number), number)
	}
}

// pythonFor returns the Python that stands in a line's place, and takes whatever else the line runs.
func (c *cells) pythonFor(line string, number int) string {
	const mostWrappers = 8
	for range mostWrappers {
		if asked := magics().help.FindStringSubmatch(line); asked != nil {
			return asked[1] + "str()"
		}
		parts := magics().line.FindStringSubmatch(line)
		if parts == nil {
			break
		}
		lead, bang, command, magic, arguments := parts[1], parts[2], parts[3], parts[4], parts[5]
		switch statement := statementIn(arguments); {
		case bang != "":
			c.addShellLine(command, number)
		case wrapsCode(magic) && statement != "":
			line = lead + statement
			continue
		case magic == "system", magic == "sx":
			c.addShellLine(arguments, number)
		case magic == "sc":
			c.addShellLine(afterFirst(statement, "="), number)
		case magic == "alias":
			c.addShellLine(afterFirst(statement, " "), number)
		case !isHousekeeping(magic):
			c.skip(number, "the notebook's magic %"+magic[:min(len(magic), 40)]+" is not known, and was not checked")
		case strings.ContainsAny(arguments, "|`") || strings.Contains(arguments, "$("): // many go to a shell
			c.addShellLine(magic+arguments, number)
		}
		return lead + "str()"
	}
	return line
}

func afterFirst(text, mark string) string {
	_, after, _ := strings.Cut(text, mark)
	return after
}

func (c *cells) addShellLine(command string, number int) {
	c.shell.add(magics().field.ReplaceAllString(command, "_"), number)
	for _, field := range magics().field.FindAllStringSubmatch(command, -1) {
		if isPython(field[1]) {
			c.fields.add(field[1], number)
		}
	}
}

// isHousekeeping holds for the line magics that run no code which is written in the notebook.
func isHousekeeping(magic string) bool {
	const names = "aimport autoawait autocall automagic autoreload autosave bookmark cat cd clear colors conda " +
		"config cp debug dhist dirs dotenv env gui hist history load load_ext logstart logstop ls lsmagic " +
		"magic mamba matplotlib micromamba mkdir mv pdb pdef pdoc pfile pinfo pinfo2 pip popd pprint " +
		"precision psource pushd pwd pycat pylab quickref reload_ext reset reset_selective rm rmdir run " +
		"set_env store tb tensorboard tensorflow_version time unload_ext uv watermark who who_ls whos " +
		"xdel xmode"
	return slices.Contains(strings.Fields(names), magic)
}

// isPython tells a cell whose "%" or "!" only starts a line of a string or a formula.
func isPython(source string) bool {
	piece, err := parsed(Piece{Language: audit.Python, Source: source})
	return err == nil && piece.isClean()
}
