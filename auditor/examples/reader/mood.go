package reader

import (
	"strings"

	"github.com/auditgate/auditgate/auditor/examples/value"
)

// mood is what the words before an example make of it.
type mood int

const (
	neutral      mood = iota
	conditional       // it holds only in a state that the example does not set up
	current           // it is what happens now, and is to change
	faulty            // it may be either the fault or the remedy
	wanted            // it is what should happen
	illustrative      // it is called an example
)

func cueOf(words string) mood {
	switch words {
	case "if", "when", "whenever", "after", "once", "unless", "until", "not", "never", "no longer", "otherwise",
		"assuming", "suppose", "again", "twice", "second call", "with", "without", "given", "then":
		return conditional
	case "currently", "current", "today", "right now", "the moment", "at present", "actual", "actually", "before",
		"previously", "used to", "observed", "old", "wrongly", "incorrectly", "got", "reproduce", "repro":
		return current
	case "bug", "buggy", "broken", "wrong", "incorrect", "problem", "issue", "now":
		return faulty
	case "expected",
		"should",
		"must",
		"want",
		"wanted",
		"so that",
		"such that",
		"desired",
		"ensure",
		"make",
		"acceptance":
		return wanted
	case "example", "examples", "e.g", "for instance", "test case", "test cases", "sample", "samples", "usage":
		return illustrative
	}
	return neutral
}

// cue is a word or two that set a mood.
type cue struct {
	mood       mood
	words      string
	start, end int
}

func cuesIn(text string) (cues []cue) {
	previous := ""
	for i := 0; i < len(text); {
		word := value.Name(text[i:])
		if word == "" {
			i++
			continue
		} else if strings.EqualFold(text[i:min(i+3, len(text))], "e.g") {
			word = "e.g"
		}
		end := i + len(word)
		word = strings.ToLower(word)
		for _, words := range []string{previous + " " + word, word} {
			if found := cueOf(words); found != neutral {
				cues = append(cues, cue{found, words, i, end})
				break
			}
		}
		previous, i = word, end
	}
	return cues
}

// moodOf reads the last sentence of a text.
func moodOf(text string) mood {
	for i := len(text) - 2; i > 1; i-- {
		if strings.IndexByte(".!?", text[i]) >= 0 && text[i+1] == ' ' && text[i-1] != '.' && text[i-2] != '.' {
			text = text[i+2:]
			break
		}
	}
	found := neutral
	for _, next := range cuesIn(text) {
		switch {
		case (next.words == "problem" || next.words == "issue") && next.start > len("the "): // "solve this problem:"
		case next.mood == conditional && isAside(next.words, text[next.end:]):
		case next.mood == wanted && found == conditional && !strings.HasSuffix(next.words, "that"):
		case next.mood == illustrative && found != neutral && found != conditional:
		default:
			found = next.mood
		}
	}
	return found
}

// isAside is true of a small word that belongs to another clause, or to the fix that is asked for.
func isAside(word, after string) bool {
	if word == "after" {
		rest := strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(after), " the"), " this")
		return strings.HasPrefix(rest, " fix") || strings.HasPrefix(rest, " change") || rest == ":"
	}
	colon := strings.IndexByte(after, ':')
	return colon > 30 && (word == "with" || word == "without" || word == "given" || word == "not" || word == "then")
}

// noteHeading takes a line that holds no example as a heading, if it looks like one.
func (r *reader) noteHeading(l line) {
	text := strings.Trim(l.text, "*_ ")
	short := len(strings.Fields(text)) <= 3 && !strings.HasSuffix(text, ".")
	switch {
	case strings.HasSuffix(text, ":"), short && moodOf(text) > conditional:
		r.heading = moodOf(text)
	case r.heading == conditional && !l.comment:
		r.heading = neutral
	}
}
