package unparsed

import "github.com/auditgate/auditgate/internal/language"

// With no parser to check them, comment marks count only after white space. Many
// are operators too, as in $#list, or stand in addresses and patterns.

func line(open string) language.Mark { return language.LineComment(open, language.AfterSpace) }

func block(open, end string) language.Mark {
	return language.BlockComment(open, end, language.AfterSpace)
}

// quoted adds the usual strings, after any longer ones among the marks.
func quoted(marks ...language.Mark) language.Marks {
	return append(marks, language.LongQuote(`"""`), language.Quote(`"`), language.Quote(`'`), language.Quote("`"))
}

func slashes(more ...language.Mark) language.Marks {
	return quoted(append(more, line("//"), block("/*", "*/"))...)
}

func hashes(more ...language.Mark) language.Marks {
	hash := line("#")
	hash.Not = "#{"
	return quoted(append(more, hash)...)
}

func dashes(more ...language.Mark) language.Marks { return quoted(append(more, line("--"))...) }

func markup() language.Marks {
	return quoted(
		language.BlockComment("<!--", "-->", language.Anywhere),
		language.LineComment("// ", language.FirstInLine),
	)
}

// guessed takes only whole lines for comments: "//" divides in some languages, and "#" counts in others.
func guessed() language.Marks {
	return quoted(language.LineComment("// ", language.FirstInLine), language.LineComment("# ", language.FirstInLine))
}
