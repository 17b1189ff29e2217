package pymodules

import (
	"strings"
	"testing"

	"github.com/auditgate/auditgate/internal/project/projecttest"
)

func TestResolve(t *testing.T) {
	files := map[string]string{}
	for name := range strings.FieldsSeq(`src/shop/__init__.py src/shop/types.py src/shop/api/__init__.py
		src/shop/api/views.py tests/helpers.py tests/unit/test_a.py scripts/run.py scripts/common.py spaced/inner/a.py
		services/api/app/__init__.py services/api/app/db.py services/job/app/__init__.py services/job/app/db.py
		libs/core/src/core/__init__.py libs/core/src/core/ids.py gone.py`) {
		files[name] = ""
	}
	change := projecttest.Change(t, files, map[string]string{"gone.py": projecttest.Deleted, "fresh/new.py": ""})
	for _, test := range []struct{ from, module, want string }{
		{"src/shop/api/views.py", "..types", "src/shop/types.py"},
		{"src/shop/api/views.py", ".", "src/shop/api/__init__.py"},
		{"src/shop/api/views.py", ".types", ""},
		{"src/shop/__init__.py", "types", ""},
		{"tests/unit/test_a.py", "shop.api.views", "src/shop/api/views.py"},
		{"tests/unit/test_a.py", "helpers", "tests/helpers.py"},
		{"scripts/run.py", "common", "scripts/common.py"},
		{"scripts/run.py", "spaced.inner.a", "spaced/inner/a.py"},
		{"scripts/run.py", "fresh.new", "fresh/new.py"},
		{"scripts/run.py", "gone", ""},
		{"scripts/run.py", "....up", ""},
		{"services/job/app/db.py", "app.db", "services/job/app/db.py"},
		{"services/job/app/db.py", "core.ids", "libs/core/src/core/ids.py"},
	} {
		if got, ok := Of(change.After).Resolve(test.from, test.module); got != test.want || ok != (got != "") {
			t.Errorf("%s in %s: got %q, want %q", test.module, test.from, got, test.want)
		}
	}
	if got, _ := Of(change.Before).Resolve("scripts/run.py", "gone"); got != "gone.py" {
		t.Errorf("before the change: got %q", got)
	}
}
