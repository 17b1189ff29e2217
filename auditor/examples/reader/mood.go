package reader

import "strings"

// mood is what the words before an example make of it.
type mood int

// The moods after neutral are in the order of the cue pattern's groups.
const (
	neutral      mood = iota
	conditional       // it holds only in a state that the example does not set up
	current           // it is what happens now, and is to change
	faulty            // it may be either the fault or the remedy
	wanted            // it is what should happen
	illustrative      // it is called an example
)

// moodOf reads the last sentence of a text.
func moodOf(text string) mood {
	if ends := patterns().sentenceEnd.FindAllStringIndex(text, -1); len(ends) > 0 {
		text = text[ends[len(ends)-1][1]:]
	}
	found := neutral
	for _, match := range patterns().cue.FindAllStringSubmatchIndex(text, -1) {
		cue := conditional
		for match[2*cue] < 0 {
			cue++
		}
		word, after := strings.ToLower(text[match[0]:match[1]]), text[match[1]:]
		switch {
		case (word == "problem" || word == "issue") && match[0] > len("the "): // "solve this problem:"
		case cue == conditional && isAside(word, after):
		case cue == wanted && found == conditional && !strings.HasSuffix(word, "that"):
		case cue == illustrative && found != neutral && found != conditional:
		default:
			found = cue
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
