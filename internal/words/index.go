package words

import "strings"

// commonness ranks bytes by how often source code has them. The rarest, which are not listed, have 0.
var commonness = func() (ranks [256]uint8) {
	const rarestFirst = `Ck0TxE[]#w-v'y=:bg"()h,._m` + "\n\t" + `upcfdlioanrste `
	for i, c := range []byte(rarestFirst) {
		ranks[c] = uint8(i + 1)
	}
	return ranks
}()

// Index is strings.Index for source code. That stops at each copy of a part's first byte, and this at its rarest.
func Index(text, part string) int {
	const shortText, longPart = 128, 64
	if len(text) < shortText || len(part) > longPart {
		return strings.Index(text, part)
	}
	rarest := 0
	for i := range len(part) {
		if commonness[part[i]] < commonness[part[rarest]] {
			rarest = i
		}
	}
	for start := 0; start+len(part) <= len(text); start++ {
		skipped := strings.Index(text[start+rarest:], part[rarest:])
		if skipped < 0 {
			break
		}
		if start += skipped; strings.HasPrefix(text[start:], part[:rarest]) {
			return start
		}
	}
	return -1
}

// Contains is strings.Contains, by way of Index.
func Contains(text, part string) bool { return Index(text, part) >= 0 }
