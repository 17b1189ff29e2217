package reader

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/auditgate/auditgate/auditor/examples/value"
)

// summary puts a reading on one line: "call = value", "call ! error", a bare step,
// "?" for a doubt, "#n" for the unread.
func summary(reading Reading) string {
	var parts []string
	for _, e := range reading.Examples {
		text := e.Text
		switch e.Expects {
		case Returns:
			text += " = " + value.Python.Spell(e.Value)
		case Shows:
			text += " = " + e.Written
		case Raises:
			text = strings.TrimSpace(text + " ! " + e.Written)
		case Prints:
			text += " prints " + e.Value.Text
		case Truthy:
			text += " holds"
		case Falsy:
			text += " does not hold"
		}
		if e.Approximate {
			text += "~"
		}
		if e.Doubtful {
			text += "?"
		}
		parts = append(parts, text)
	}
	if len(reading.Unread) > 0 {
		parts = append(parts, fmt.Sprint("#", len(reading.Unread)))
	}
	return strings.Join(parts, "; ")
}

func TestEverySpellingOfOneExample(t *testing.T) {
	for _, text := range []string{
		"f(2) == 6", "f(2)==6", "f(2) === 6;", "f(2) -> 6", "f(2) ==> 6", "f(2) ➞ 6",
		"f(2) → 6", "f(2) = 6", "f(2): 6",
		"f(2)  # 6", "f(2)  # returns 6", "f(2) // => 6", "f(2); // 6", "f(2)\n// => 6", "f(2)\nOutput: 6", "> f(2)\n6",
		"print(f(2))  # Output: 6", "console.log(f(2)); // 6", "fmt.Println(f(2)) // 6", "await f(2) -> 6",
		"- `f(2)` → `6`", "1. **f(2)** should return **6**.", "`f(2) == 6`", "Write f so that f(2) returns 6.",
		"Triple it (e.g. f(2) gives 6).", "f(2) must be 6, not 5", "f(2) should return 6 instead of 5.",
		"f(2) = 2 + 2 + 2 = 6", "f(2) is 6 because 2 * 3", "f(2) -> 6 (three twos)", "f(2) evaluates to the number 6",
		"Fix the bug: f(2) returns 5, but it should return 6.", "Fix f: f(2) == 6", "f(2) gives 5 (expected 6)",
		">>> f(2)\n6", ">>> f(2)\n6\nThat is all there is.", ">>> f(2) == 6",
		">>> f(2) == 6\nTrue", "```py\n>>> f(2)\n6\n```",
		"assert f(2) == 6", "assert 6 == f(2), 'triple'", "self.assertEqual(f(2), 6)", "assert.strictEqual(f(2), 6);",
		"console.assert(f(2) === 6)", "assert.Equal(t, 6, f(2))",
		"expect(f(2)).toBe(6);", "expect(f(2)).to.deep.equal(6)",
		"await expect(f(2)).resolves.toEqual(6)", "expect(await f(2)).toStrictEqual(6)",
		"| call | result |\n|---|---|\n| `f(2)` | 6 |", "Input: f(2)\nOutput: 6",
		"After the fix:\nf(2) -> 6", "If it is even, triple it. For example:\nf(2) -> 6",
	} {
		for _, variant := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") + "\r\n"} {
			if got := summary(Goal(variant)); got != "f(2) = 6" {
				t.Errorf("%q: %s", variant, got)
			}
		}
	}
}

func TestGoals(t *testing.T) {
	for text, want := range map[string]string{
		"f(1) -> 2, f(2) -> 4 and f(3) -> 6":                          "f(1) = 2; f(2) = 4; f(3) = 6",
		`f("a, b") returns ["a", 'b'].`:                               `f("a, b") = ["a", "b"]`,
		"f(“a”) returns “b”":                                          `f(“a”) = "b"`,
		"f([\n  1,\n]) -> {\n  a: true,\n}":                           "f([\n  1,\n]) = {a: True}",
		"f(1) returns an empty list.":                                 "f(1) = []",
		"f(4, 2) -> 2, nil":                                           "f(4, 2) = (2, None)",
		"f(2) ≈ 1.41\nf(3) is about 1.7\nf(5) -> 2.23...":             "f(2) = 1.41~; f(3) = 1.7~; f(5) = 2.23~",
		"assert f(2) == pytest.approx(1.41)":                          "f(2) = 1.41~",
		"f(-1) raises ValueError.":                                    "f(-1) ! ValueError",
		"`f(-1)` should throw a `RangeError`":                         "f(-1) ! RangeError",
		"f(-1) -> ValueError('no')\nf(-2) returns an error":           "f(-1) ! ValueError; f(-2) !",
		"with pytest.raises(KeyError):\n    f(1)":                     "f(1) ! KeyError",
		"expect(() => f(1)).toThrow(TypeError)":                       "f(1) ! TypeError",
		"self.assertRaises(KeyError, f, 1)":                           "f(1) ! KeyError",
		">>> f(1)\nTraceback (most recent call last):\n...\nOops: no": "f(1) ! Oops",
		"assert f(1)\nassert not f(2)\nassert f(3) is None":           "f(1) holds; f(2) does not hold; f(3) = None",
		`f("a") prints "hi a"`:                                        `f("a") prints hi a`,
		"c = Cart()\nc.add(3)\nc.total() == 3":                        "c = Cart(); c.add(3); c.total() = 3",
		"new Cart([1]).total() === 1":                                 "new Cart([1]).total() = 1",
		"f(1, unit='m') == Length(1)":                                 "f(1, unit='m') = Length(1)",
		"F([]int{1, 2}) == []int{2, 1}":                               "F([]int{1, 2}) = []int{2, 1}",
		"Input: a = [1], k = 2\nOutput: 3 # the sum":                  "a = [1], k = 2 = 3",
		"**Input:** `[1]`\n\n**Output:**\n`2`":                        "[1] = 2",
		`For s = "a" and n = 2, the result should be "aa".`:           `s = "a", n = 2 = "aa"`,
		"| a | b | expected | why |\n|-|-|-|-|\n| 1 | 2 | 3 | sum |":  "a=1, b=2 = 3",
		"Examples:\n- 'a' -> 1\n- 'bb' -> 2":                          "'a' = 1; 'bb' = 2",
		"Count them, e.g. 'a' -> 1, 'bb' -> 2.":                       "'a' = 1; 'bb' = 2",

		// These are no examples at all.
		"Write `f(n: int) -> None`, `g() -> None` and `h(x=1) -> None`.": "",
		"def f(n=1) -> None:":                    "",
		"f(n) = 1 + n / 2\nf(...) returns 3":     "",
		"`load()` raises ValueError.":            "",
		"Replace as follows:\n' ' -> '_'":        "",
		"Input: a list of words\nOutput: a list": "",

		// These may be, but cannot be read with certainty.
		"f(2) returns 6 if the flag is set":          "#1",
		"If the cache is empty, f(2) returns None.":  "#1",
		"When the cart is closed:\nf(2) -> 0":        "#1",
		"Call add(1), and f(2) returns 1":            "#1",
		"f(2) returns 5 or 6":                        "#1",
		"f(2) returns 6 items":                       "#1",
		"f(2) -> [1, 2, ...]":                        "#1",
		"f(2) -> [1, 2] (in any order)":              "#1",
		"f(2) -> 1,000":                              "#1",
		"f(2) -> 2020-01-01\nf(3) -> 50%":            "#2",
		"f(2) -> 007":                                "#1",
		"f(2) -> six":                                "#1",
		"f(7) == 7 // 2":                             "#1",
		"assert f(7) == 7 // 2":                      "f(7) == 7 // 2 holds",
		"2 * f(3) = 12":                              "#1",
		"The length of f(3) is 2":                    "#1",
		"f(3) = f(2) + f(1)":                         "#1",
		"f(2) should not return 6":                   "",
		"expect(f(2)).not.toBe(6)":                   "#1",
		"Currently f(2) returns 5.":                  "#1",
		"f(2) -> 5  # wrong":                         "#1",
		"Actual:\nf(2) -> 5\nExpected:\nf(2) -> 6":   "f(2) = 6; #1",
		"Fix this. f(2) returns 5.":                  "f(2) = 5?",
		"f(2) raises KeyError. Make it return None.": "f(2) ! KeyError?",
		">>> f(2)\n5\n\nIt should be 6.":             "f(2) = 5?",
	} {
		if got := summary(Goal(text)); got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestAListCountsEachLineThatItCannotRead(t *testing.T) {
	got := summary(Listed("# sums\nf() == 1\n2 -> 6\nf(LIMIT) returns 3\nit is quick\n\nf(2) is big"))
	if got != "f() = 1; 2 = 6; f(LIMIT) = 3; #2" {
		t.Error(got)
	}
}

func TestDoctests(t *testing.T) {
	got := summary(Doctests("f(1) == 2\n  >>> for n in f(2):\n  ...     print(n)\n  1\n  2\n\n" +
		"  >>> f(3)  # doctest: +SKIP\n  9\n  >>> add(1)  # [1]\n"))
	if got != "for n in f(2):\n    print(n) = 1\n2; add(1)" {
		t.Error(got)
	}
}

func TestAnyTextCanBeRead(t *testing.T) {
	parts := strings.Split("f|(|)|[|]|{|}|,|;|'|\"|`| |\n|1|==|->|=|:|#|>>> |...|assert |assertEqual|expect|.toBe|"+
		"Input:|Output:|For |returns |raises |with raises(E):|\\|&|new |é|“|e.g. |---|await ", "|")
	parts = append(parts, "|")
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 0, 30).Draw(t, "parts"), "")
			for _, read := range []func(string) Reading{Goal, Listed, Doctests} {
				for _, e := range read(text).Examples {
					if e.Function+e.Code == "" && len(e.Args) == 0 {
						t.Fatalf("%q gives an example with no call", text)
					}
				}
			}
		}
	})
}

func TestTimeGrowsWithTheText(t *testing.T) {
	for _, unit := range []string{
		"f(", "f(1) ", "f(1) == 2, ", "[\n", "a.", "if x, ", "“", ">>> f(1)\n1\n", "x;", "Input: 1\n", "'(", "f(1)\n",
		">>> f(1)\nx\ny", "e.g. 1 -> 2, ", "(1)",
	} {
		began := time.Now()
		Goal(strings.Repeat(":"+strings.Repeat(unit, 8000/len(unit))+"\n", 4))
		if took := time.Since(began); took > 3*time.Second {
			t.Errorf("%q takes %v", unit, took)
		}
	}
}
