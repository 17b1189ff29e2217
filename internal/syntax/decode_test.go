package syntax_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
)

func TestDecodeGivesTheTextThatWasSaved(t *testing.T) {
	for raw, want := range map[string]string{
		"é\r\n":                                  "é\r\n",
		"\xef\xbb\xbfé":                          "é",
		"\xff\xfe\xe9\x00\r\x00\n\x00":           "é\r\n",
		"\xfe\xff\x00\xe9":                       "é",
		"# coding: latin-1\n\xe9":                "# coding: latin-1\né",
		"# coding: latin-1\né":                   "# coding: latin-1\né",
		"#!py\r# vim: fileencoding=CP1252\r\x80": "#!py\r# vim: fileencoding=CP1252\r€",
		"# -*- coding: koi8_r -*-\n\xd1":         "# -*- coding: koi8_r -*-\nя",
		"# coding: iso-8859-15\n\xa4":            "# coding: iso-8859-15\n€",
		"# coding: shift_jis\n\x95\x5c":          "# coding: shift_jis\n表",
		"# coding: utf-8-unix\né":                "# coding: utf-8-unix\né",
		"x = 1\n# coding: utf-7":                 "x = 1\n# coding: utf-7",
		"#\n#\n# coding: utf-7":                  "#\n#\n# coding: utf-7",
	} {
		if got, err := syntax.Decode(raw, audit.Python); got != want || err != nil {
			t.Errorf("%q: got %q, %v", raw, got, err)
		}
	}
}

func TestDecodeRefusesWhatItCannotReadAsPythonWould(t *testing.T) {
	for raw, want := range map[string]string{
		"# coding: utf-7\n# +AAo-print(1)":        "utf-7",
		"\n# coding=unicode_escape\n#\\nprint(1)": "unicode_escape",
		"# coding: cp037\n":                       "cp037",
		"# coding: gbk\nx = '中\\'; print(1) #'":   "reads other code",
		"a\r\nb\rc\n\xe9":                         "line 4 is not valid UTF-8",
		"\xef\xbb\xbf\xe9":                        "line 1 is not valid UTF-8",
	} {
		if _, err := syntax.Decode(raw, audit.Python); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", raw, err)
		}
	}
}

func TestDecodeCallsNULBytesBinary(t *testing.T) {
	for _, raw := range []string{"\x89PNG\x00", "a\x00b\x00", "\xff\xfe\x00\x00a\x00\x00\x00"} {
		if _, err := syntax.Decode(raw, audit.Python); !errors.Is(err, syntax.ErrBinary) {
			t.Errorf("%q: got %v", raw, err)
		}
	}
}

func TestDecodeReadsACookieOnlyInPython(t *testing.T) {
	if _, err := syntax.Decode("# coding: utf-7", audit.Shell); err != nil {
		t.Error(err)
	}
}
