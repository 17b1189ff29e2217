package python

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
)

var cookiePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)`)
})

// codingCookie returns the encoding that PEP 263's comment names, or "".
func codingCookie(text string) string {
	for range 2 {
		line := text
		if end := strings.IndexAny(text, "\r\n"); end >= 0 {
			line = text[:end]
		}
		if code := strings.TrimLeft(line, " \t\f"); code != "" && code[0] != '#' {
			break
		}
		if strings.Contains(line, "coding") {
			if match := cookiePattern().FindStringSubmatch(line); match != nil {
				return match[1]
			}
		}
		text = strings.TrimPrefix(strings.TrimPrefix(text[len(line):], "\r"), "\n")
	}
	return ""
}

// Decode reads a file in the encoding that its coding cookie names.
func (dialect) Decode(text string) (string, error) {
	name := codingCookie(text)
	if name == "" {
		return text, nil
	}
	codec, known := codecNamed(name)
	if !known {
		return "", fmt.Errorf("the coding cookie names %q, under which Python would refuse the file or "+
			"could read other code than its text shows; remove the cookie and save the file as UTF-8", name)
	}
	if codec == nil {
		return text, nil
	}
	decoded, err := codec.NewDecoder().String(text)
	if err != nil {
		return "", fmt.Errorf("the content is not valid %s: %w; save it as UTF-8", name, err)
	}
	if !utf8.ValidString(text) {
		return decoded, nil
	}
	// In Shift JIS, GBK and Big5 a character can end in the byte of a backslash,
	// so the two readings may disagree on where a string stops.
	if strings.Count(decoded, `\`) != strings.Count(text, `\`) {
		return "", fmt.Errorf("the content is UTF-8 but its coding cookie names %q, under which Python "+
			"reads other code; remove the cookie", name)
	}
	return text, nil
}

// codecNamed knows the Python codecs that leave ASCII as it is. The codec is
// nil where the text is to be read as UTF-8.
func codecNamed(name string) (codec encoding.Encoding, known bool) {
	name = strings.ReplaceAll(strings.ToLower(name), "_", "-")
	// Python ignores what Emacs appends to these, as in utf-8-unix.
	if strings.HasPrefix(name, "utf-8-") {
		return nil, true
	}
	if strings.HasPrefix(name, "latin-1-") || strings.HasPrefix(name, "iso-8859-1-") ||
		strings.HasPrefix(name, "iso-latin-1") {
		return charmap.ISO8859_1, true
	}
	switch name = codecKey(name); name {
	case "utf8", "utf", "u8", "cp65001", "ascii", "usascii", "us", "646":
		return nil, true
	case "latin", "latin1", "l1", "8859", "cp819":
		return charmap.ISO8859_1, true
	case "latin2", "l2":
		return charmap.ISO8859_2, true
	case "latin5", "l5":
		return charmap.ISO8859_9, true
	case "latin9", "l9":
		return charmap.ISO8859_15, true
	case "macroman":
		return charmap.Macintosh, true
	case "maccyrillic":
		return charmap.MacintoshCyrillic, true
	case "tis620", "iso885911":
		return charmap.Windows874, true
	case "shiftjis", "sjis", "cp932", "ms932", "mskanji":
		return japanese.ShiftJIS, true
	case "eucjp", "ujis":
		return japanese.EUCJP, true
	case "euckr", "cp949", "ms949", "uhc", "ksc5601":
		return korean.EUCKR, true
	case "gbk", "gb2312", "cp936", "ms936", "euccn", "gb18030":
		return simplifiedchinese.GB18030, true
	case "big5", "cp950", "ms950", "big5hkscs":
		return traditionalchinese.Big5, true
	}
	return codePageNamed(name)
}

func codePageNamed(key string) (encoding.Encoding, bool) {
	for _, codec := range charmap.All {
		// EBCDIC code pages move the ASCII letters.
		if page, ok := codec.(*charmap.Charmap); ok && codecKey(page.String()) == key && page.DecodeByte('a') == 'a' {
			return page, true
		}
	}
	return nil, false
}

var codecSpellings = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("ibm code page", "cp", "windows code page", "cp", "windows", "cp", "ibm", "cp",
		"-", "", " ", "")
})

// codecKey gives one spelling to Python's and x/text's names for a codec.
func codecKey(name string) string {
	return codecSpellings().Replace(strings.ToLower(name))
}
