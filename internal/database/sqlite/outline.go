package sqlite

import (
	"strings"

	"github.com/auditgate/auditgate/internal/database/engine"
	"github.com/auditgate/auditgate/internal/words"
)

// An outline is what the driver does not tell about a statement. It shapes
// refusals and the row limit; safety does not rest on it.
type outline struct {
	// sql is the statement from its first token to its last.
	sql string
	// hasLimit and hasValues are set by those words outside all brackets.
	hasLimit, hasValues bool
}

// readOutline refuses all but one statement that begins like a query.
func readOutline(text string) (outline, error) {
	var found outline
	var first string
	start, statements, depth, between := 0, 0, 0, true
	for at := 0; at < len(text); {
		token, blank := nextToken(text[at:])
		at += len(token)
		if blank || token == ";" {
			between = between || !blank
			continue
		}
		if between {
			between = false
			if statements++; statements == 1 {
				first, start = strings.ToUpper(token), at-len(token)
			}
		}
		found.sql = text[start:at]
		switch {
		case token == "(":
			depth++
		case token == ")":
			depth--
		case depth == 0:
			found.hasLimit = found.hasLimit || strings.EqualFold(token, "LIMIT")
			found.hasValues = found.hasValues || strings.EqualFold(token, "VALUES")
		}
	}
	if statements > 0 {
		if err := checkFirstWord(first); err != nil {
			return outline{}, err
		}
	}
	return found, engine.CheckCount(statements)
}

// checkFirstWord comes before SQLite sees the text: preparing a PRAGMA already
// applies it, and VACUUM does not ask the authorizer.
func checkFirstWord(word string) error {
	switch word {
	case "SELECT", "WITH", "VALUES":
		return nil
	case "ALTER", "ANALYZE", "ATTACH", "BEGIN", "COMMIT", "CREATE", "DELETE", "DETACH", "DROP", "END", "EXPLAIN",
		"INSERT", "PRAGMA", "REINDEX", "RELEASE", "REPLACE", "ROLLBACK", "SAVEPOINT", "UPDATE", "VACUUM":
		return engine.RefuseCommand(word)
	}
	return engine.Refuse(engine.Unparsable,
		"near %.40q: syntax error; a query starts with SELECT, WITH or VALUES", word)
}

// nextToken returns the token that text begins with, and whether it is white
// space or a comment. A doubled quote reads as two strings, which does no harm.
func nextToken(text string) (token string, blank bool) {
	switch c := text[0]; {
	case strings.IndexByte(" \t\n\r\f", c) >= 0:
		return text[:1], true
	case strings.HasPrefix(text, "--"):
		return through(text, 2, "\n"), true
	case strings.HasPrefix(text, "/*"):
		return through(text, 2, "*/"), true
	case c == '\'' || c == '"' || c == '`':
		return through(text, 1, text[:1]), false
	case c == '[':
		return through(text, 1, "]"), false
	}
	end := 0
	for end < len(text) && inWord(text[end]) {
		end++
	}
	return text[:max(end, 1)], false
}

// through is text up to and including the first closer after skip bytes, or all of it.
func through(text string, skip int, closer string) string {
	if at := strings.Index(text[skip:], closer); at >= 0 {
		return text[:skip+at+len(closer)]
	}
	return text
}

func inWord(c byte) bool { return words.IsWordByte(c) || c == '$' }
