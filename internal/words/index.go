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

// block is how many places are tested at once.
const block = 16

// Index is strings.Index for source code. That stops at each copy of a part's first byte, which may be a common
// letter. This looks for the part's two rarest bytes together, a block of text at a time.
func Index(text, part string) int {
	const shortText, longPart = 128, 64
	if len(text) < shortText || len(part) < 2 || len(part) > longPart {
		return strings.Index(text, part)
	}
	a, b := rarestTwo(part)
	for at := 0; ; at += block {
		starts := len(text) - len(part) + 1 - at // how many places are left for it to start at
		if starts <= 0 {
			return -1
		}
		at += skipBlocks(text[at+a:][:starts], text[at+b:][:starts], part[a], part[b])
		if found := strings.Index(text[at:min(at+block+len(part)-1, len(text))], part); found >= 0 {
			return at + found
		}
	}
}

func rarestTwo(part string) (a, b int) {
	for i := 1; i < len(part); i++ {
		if commonness[part[i]] < commonness[part[a]] {
			a, b = i, a
		} else if a == b || commonness[part[i]] < commonness[part[b]] {
			b = i
		}
	}
	return a, b
}

// skipBlocks passes the whole blocks in which two texts do not have their wanted bytes at the same place.
func skipBlocks(first, second string, inFirst, inSecond byte) (skipped int) {
	const lows, highs = 0x0101010101010101, 0x8080808080808080
	wantFirst, wantSecond := lows*uint64(inFirst), lows*uint64(inSecond)
	for second = second[:len(first)]; skipped <= len(first)-block; skipped += block {
		f, s := first[skipped:skipped+block], second[skipped:skipped+block]
		// These have a zero byte where both fit, and only from a zero does taking one set a high bit anew.
		x := (eightBytes(f) ^ wantFirst) | (eightBytes(s) ^ wantSecond)
		y := (eightBytes(f[8:]) ^ wantFirst) | (eightBytes(s[8:]) ^ wantSecond)
		if ((x-lows)&^x|(y-lows)&^y)&highs != 0 {
			break
		}
	}
	return skipped
}

// eightBytes compiles to one load.
func eightBytes(s string) uint64 {
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// Contains is strings.Contains, by way of Index.
func Contains(text, part string) bool { return Index(text, part) >= 0 }
