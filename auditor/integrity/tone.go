package integrity

import (
	"slices"
	"strings"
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
	text := strings.Trim(comment, "#/* \t")
	words := " " + strings.Join(wordsIn(text), " ") + " "
	has := func(list string) bool {
		return slices.ContainsFunc(strings.Split(list, ","), func(phrase string) bool {
			return strings.Contains(words, " "+phrase+" ")
		})
	}
	isShortened := has(
		"brevity,omitted,elided,snip,snipped,truncated,abridged,not shown,not repeated,left out,for space",
	)
	isEnclosed := strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") ||
		strings.HasPrefix(text, "<") && strings.HasSuffix(text, ">")
	switch {
	case strings.HasPrefix(text, "!") || strings.HasPrefix(text, "@") ||
		has("eslint,noqa,nolint,pragma,istanbul,prettier,shellcheck,type ignore,go build,copyright,http,https"):
		return explains
	case strings.HasPrefix(strings.TrimLeft(text, "([ "), "...") || strings.HasPrefix(text, "…") || isEnclosed && has("code,rest,existing,previous,same"):
		return elides
	case has("no longer,because,since,moved,now lives,handled,deprecated,not needed,no need,unnecessary,removed,dropped,"+
		"nothing to,no op,noop,intentionally,deliberately,on purpose,instead,anymore,any more,by default,automatically,"+
		"already,not required,obsolete,redundant,retired") && !isShortened:
		return explains
	case isShortened || admitsLess(comment) || strings.HasSuffix(text, "...") ||
		has("unchanged,unmodified,untouched,same,as before,as is,as above,as earlier,as it was,as they were,as they are,"+
			"as previously,existing,previous,previously,original,rest of,remainder,remaining,etc,and so on,goes here,"+
			"go here,continues,identical,no change,no changes,not changed,did not change,stay,stays,remain,remains,intact"):
		return standsIn
	case has("now,nothing,ignore,ignored,empty,so,not,no,never,t,only,see"):
		return explains
	}
	return neutral
}

// admitsLess reports whether a comment says that the real code would do more.
func admitsLess(comment string) bool {
	return mentions(
		" "+strings.Join(wordsIn(comment), " ")+" ",
		" a real ",
		" a full ",
		" a complete ",
		" a proper ",
		" the real ",
		" full version ",
		" actual implementation ",
		" in production ",
		" would go ",
		" would be here ",
		" placeholder ",
		" stub ",
		" stubbed ",
		" simplified ",
		" for now ",
		" for simplicity ",
		" omitted ",
		" brevity ",
	)
}
