package secrets

import (
	"cmp"
	"slices"
	"strings"
)

const (
	maskWord = "MASKED"
	// maskEnds are the last bytes by which a mask tells the rules what it hides: a word with letters and digits, one
	// with signs, or a plain one.
	maskEnds = "7_y"
)

// HoldsMask reports whether part of a text has been hidden, so that it cannot be run as it stands.
func HoldsMask(text string) bool {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r > 127 || !isWordByte(byte(r)) }) {
		if strings.Contains(word, maskWord+"x") || isMask(word) && word != strings.ToUpper(word) || word == "MAS7" {
			return true
		}
	}
	return false
}

func isMask(text string) bool {
	if len(text) < shortestValue || text[0] != 'M' {
		return false
	}
	plain, last := filled(len(text)), len(text)-1
	return text == string(plain) ||
		text[:last-1] == string(plain[:last-1]) && strings.IndexByte(maskEnds, text[last]) >= 0
}

func filled(length int) []byte {
	return []byte((maskWord + strings.Repeat("x", length))[:length])
}

// maskOf keeps quotes, spaces and escapes, which the code around relies on.
func maskOf(value string) string {
	mask := filled(len(value))
	for i := 0; i < len(mask); i++ {
		switch {
		case value[i] == '\\':
			copy(mask[i:], value[i:min(i+2, len(value))])
			i++
		case strings.IndexByte("\"'` \t\r\n", value[i]) >= 0:
			mask[i] = value[i]
		}
	}
	return string(mask)
}

// replacer hides each value wherever it stands, since a copy without the
// context that gave it away is the same secret.
func replacer(masks map[string]string) *strings.Replacer {
	values := make([]string, 0, len(masks))
	for value := range masks {
		values = append(values, value)
	}
	slices.SortFunc(values, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	var pairs []string
	for _, value := range values {
		pairs = append(pairs, value, masks[value])
	}
	return strings.NewReplacer(pairs...)
}

// hiding is all that one text gives away.
type hiding struct {
	// copies has the mask of each value that is hidden wherever it stands.
	copies map[string]string
	// places are hidden only where they were found: elsewhere the same word may be a name.
	places []place
}

type place struct {
	start int
	mask  string
}

func hidingOf(text string, found []secret, suspects []suspect) hiding {
	h := hiding{copies: map[string]string{}}
	for _, s := range found {
		for _, value := range s.values {
			h.copies[value] = maskOf(value)
		}
	}
	masks, taken := map[string]string{}, map[string]int{}
	for _, s := range suspects {
		value := text[s.start:s.end]
		// Each secret is reported once: the rules pass over a plain mask.
		next, _ := slices.BinarySearchFunc(found, s.start+1, func(f secret, at int) int { return f.end - at })
		isReported := next < len(found) && found[next].start < s.end || h.copies[value] == maskOf(value)
		mask := string(filled(len(value)))
		switch {
		case s.isBare && strings.Trim(value, digits) == "":
			mask = strings.Repeat("9", len(value)) // a number stays one
		case masks[value] != "":
			mask = masks[value]
		case !isReported && !IsStandIn(unescaped(value), s.name):
			mask = tellingMask(value, taken)
			masks[value] = mask
		}
		h.places = append(h.places, place{s.start, mask})
		if !isReported {
			h.addCopies(value, mask)
		}
	}
	return h
}

// tellingMask differs for different values, so that no rule takes two of them for a repetition.
func tellingMask(value string, taken map[string]int) string {
	mask, last := filled(len(value)), len(value)-1
	switch {
	case LooksGenerated(unescaped(value)):
		mask[last] = maskEnds[0]
	case strings.ContainsAny(value, digits+"!-_"):
		mask[last] = maskEnds[1]
	default:
		mask[last] = maskEnds[2]
	}
	earlier := taken[string(mask)]
	taken[string(mask)]++
	if earlier > 0 {
		mask[last-1] = 'a' + byte((earlier-1)%23)
	}
	return string(mask)
}

func (h *hiding) addCopies(value, mask string) {
	switch {
	case len(value) < 6 || !LooksGenerated(value) || strings.ContainsAny(value, `\"'`):
	case len(value) >= 8 && !wordsAndNumbers.get().MatchString(value):
		h.copies[value] = mask
	default:
		h.copies[`"`+value+`"`], h.copies["'"+value+"'"] = `"`+mask+`"`, "'"+mask+"'"
	}
}

func (h *hiding) apply(text string) string {
	if len(h.copies) > 0 {
		text = replacer(h.copies).Replace(text)
	}
	if len(h.places) == 0 {
		return text
	}
	masked := []byte(text)
	for _, p := range h.places {
		copy(masked[p.start:], p.mask)
	}
	return string(masked)
}
