package syntax

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/auditgate/auditgate/internal/audit"
)

// ErrBinary is returned for content that holds a NUL byte.
var ErrBinary = errors.New("the content holds NUL bytes, so it is binary data or UTF-16 with no byte order mark; " +
	"if it is source code, save it as UTF-8")

// Decode turns a file's bytes into UTF-8 text with no byte order mark. Line
// ends stay as they are.
//
// A byte order mark decides first. Text that is valid UTF-8 stays as it is,
// and otherwise the encoding that the file names, where its language has a way to.
// It is an error if that would make the language read other code than the text shows.
func Decode(raw string, language audit.Language) (string, error) {
	text, err := withoutBOM(raw)
	if err != nil {
		return "", err
	}
	if strings.IndexByte(text, 0) >= 0 {
		return "", ErrBinary
	}
	if decoder, ok := dialectOf(language).(Decoder); ok {
		if text, err = decoder.Decode(text); err != nil {
			return "", err
		}
	}
	if !utf8.ValidString(text) {
		return "", notUTF8(text)
	}
	return text, nil
}

func withoutBOM(raw string) (string, error) {
	if !strings.HasPrefix(raw, "\xff\xfe") && !strings.HasPrefix(raw, "\xfe\xff") {
		// Not through x/text, which would replace invalid UTF-8 without a word.
		return strings.TrimPrefix(raw, "\ufeff"), nil
	}
	text, _, err := transform.String(unicode.BOMOverride(encoding.Nop.NewDecoder()), raw)
	if err != nil {
		return "", fmt.Errorf("the content is not valid UTF-16: %w; save it as UTF-8", err)
	}
	return text, nil
}

func notUTF8(text string) error {
	offset := 0
	for {
		char, size := utf8.DecodeRuneInString(text[offset:])
		if char == utf8.RuneError && size == 1 {
			break
		}
		offset += size
	}
	line := 1 + audit.CountLineEnds(text[:offset])
	return fmt.Errorf("line %d is not valid UTF-8 (byte 0x%02x); save the file as UTF-8", line, text[offset])
}
