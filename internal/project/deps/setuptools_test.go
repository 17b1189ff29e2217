package deps

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestEveryPartOfAFileIsRead(t *testing.T) {
	for _, c := range []struct {
		file, text, want string
		isPartial        bool
	}{
		{
			file: "setup.py", want: "a 1.0 runtime 1, b  runtime 2, c 3 runtime 3, d  development 4",
			text: "BASE = ['a==1.0']\nBASE.append('b>=2')\nsetup(install_requires=BASE + ['c==3'],\n" +
				"  extras_require={'test': ('d',)})\n",
		},
		{
			file: "setup.py", text: "setup(**{'install_requires': ['a==1', *read()]})",
			want: "a 1 runtime 1", isPartial: true,
		},
		{
			file: "setup.cfg", want: "a 1.0 runtime 3, b  runtime 5, c 2 optional 8",
			text: "[options]\ninstall_requires =\n\ta==1.0\n# note\n\tb; os_name=='nt'\nzip_safe = no\n" +
				"[options.extras_require]\nfast = c==2\n",
		},
		{file: "setup.cfg", text: "[options]\ninstall_requires = file: base.txt\n", isPartial: true},
		{
			file: "pnpm-lock.yaml", want: "a 1.0.0 indirect 3, b 2.0.0 indirect 6",
			text: "---\npackages:\n  a@1.0.0: {}\n---\npackages:\n  b@2.0.0: {}\n---\n",
		},
	} {
		inventory := Collect([]string{c.file}, func(string) (string, error) { return c.text, nil })
		var got []string
		for _, d := range inventory.Dependencies {
			got = append(got, fmt.Sprintf("%s %s %s %d", d.Name, d.Version, d.Scope, d.Line))
		}
		if strings.Join(got, ", ") != c.want || len(inventory.Failures) > 0 != c.isPartial ||
			c.isPartial && !errors.Is(inventory.Failures[0].Err, ErrFormat) {
			t.Errorf("%q: got %q, %v", c.text, got, inventory.Failures)
		}
	}
}
