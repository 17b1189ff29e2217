package spelling

import (
	"strings"
	"testing"
)

func TestOffer(t *testing.T) {
	for _, test := range []struct{ wrong, candidates, want string }{
		{"reslut", "total result", "write result, if that is what you meant"},
		{"getTotal", "get_total", "write get_total, if that is what you meant"},
		{"ab", "ac", "use one: ac"},
		{"format_day", "add format_date_long zip", "use one: format_date_long, add, zip"},
		{"x", "a b c d e f g h i", "use one: a, b, c, d, e, f, g, h, ..."},
		{"x", "", "use one"},
	} {
		if got := Offer(test.wrong, strings.FieldsSeq(test.candidates), "use one"); got != test.want {
			t.Errorf("%s among %s: got %q", test.wrong, test.candidates, got)
		}
	}
}
