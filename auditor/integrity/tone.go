package integrity

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/words"
)

// tone is what a comment's words say of the code that it replaced. What was removed decides whether it is a
// placeholder; the tone only sets how much of that evidence is needed.
type tone int

const (
	explains tone = iota // it gives a reason why the code is not needed, or speaks to a tool
	neutral
	standsIn // it speaks of code that is the same, left out or yet to come
	elides   // it is set off by dots or brackets
)

func toneOf(comment string) tone {
	text := strings.Trim(comment, "#/*\" \t")
	words := " " + strings.Join(wordsIn(text), " ") + " "
	has := func(list string) bool {
		return slices.ContainsFunc(strings.Split(list, ","), func(phrase string) bool {
			return strings.Contains(words, " "+phrase+" ")
		})
	}
	isShortened := has(
		"brevity,omitted,elided,snip,snipped,truncated,abridged,not shown,not repeated,left out,for space," +
			"not reproduced,not listed,not included here,not copied,not pasted,save space,this short,too long",
	)
	isSame := has("unchanged,unmodified,untouched,as before,as is,as it was,as they were,as they are,not changed," +
		"did not change,didn t change,no changes,rest of")
	isEnclosed := strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") ||
		strings.HasPrefix(text, "<") && strings.HasSuffix(text, ">")
	switch {
	case strings.HasPrefix(text, "!") || strings.HasPrefix(text, "@") ||
		has("eslint,noqa,nolint,pragma,istanbul,prettier,shellcheck,type ignore,go build,copyright,http,https"):
		return explains
	case strings.HasPrefix(strings.TrimLeft(text, "([ "), "...") || strings.HasPrefix(text, "…") || isEnclosed &&
		has("code,rest,existing,previous,same"):
		return elides
	case isShortened:
		return standsIn
	case has("no longer,moved,now lives,handled,deprecated,not needed,no need,unnecessary,nothing to,no op,noop," +
		"intentionally,deliberately,on purpose,anymore,any more," +
		"by default,automatically,not required,obsolete,redundant,retired"),
		!isSame && has("because,since,removed,dropped,instead,already"):
		return explains
	case isSame || admitsLess(comment) || strings.HasSuffix(text, "...") ||
		has("same,as above,as earlier,as previously,existing,previous,previously,original,remainder,remaining,etc,"+
			"and so on,goes here,go here,continues,identical,no change,stay,stays,remain,remains,intact"):
		return standsIn
	case has("now,nothing,ignore,ignored,empty,so,not,no,never,t,only,see"):
		return explains
	}
	return neutral
}

// admitsLess reports whether a comment says that the real code would do more.
func admitsLess(comment string) bool {
	return words.ContainsAny(" "+strings.Join(wordsIn(comment), " ")+" ", " a real ", " a full ", " a complete ",
		" a proper ", " the real ", " full version ", " actual implementation ", " in production ", " would go ",
		" would be here ", " placeholder ", " stub ", " stubbed ", " simplified ", " for now ", " for simplicity ",
		" omitted ", " brevity ")
}
