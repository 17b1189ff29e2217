package jsmodules_test

import (
	"testing"

	"github.com/auditgate/auditgate/internal/project/jsmodules"
	"github.com/auditgate/auditgate/internal/project/projecttest"
)

func TestLocate(t *testing.T) {
	modules := jsmodules.Of(projecttest.Change(t, map[string]string{
		"package.json": "\ufeff" + `{"name": "shop", "workspaces": ["packages/*"], ` +
			`"imports": {"#db/*": "./src/db/*.js"},
			"dependencies": {"later": "1", "stale": "^2.0.0"}}`,
		"tsconfig.json":                   "{ // shared\r\n\"extends\": [\"./config/base\"], }",
		"config/base.json":                `{"compilerOptions": {"paths": {"@/*": ["../src/*"]}}}`,
		"src/cart.ts":                     "",
		"src/cart.js":                     "",
		"src/ui/index.tsx":                "",
		"src/db/pool.ts":                  "",
		"src/user.model.ts":               "",
		"packages/money/package.json":     `{"name": "@shop/money", "exports": {".": {"import": "./src/main.js"}}}`,
		"packages/money/src/main.ts":      "",
		"node_modules/dates/package.json": `{"exports": {".": "./i.js", "./zone/*": "./z/*.js", "./zone/own/*": null}}`,
		"node_modules/dates/i.js":         "",
		"node_modules/dates/z/utc.js":     "",
		"node_modules/stale/package.json": `{"version": "1.4.0"}`,
		"node_modules/stale/index.js":     "",
	}, nil).After)
	for _, c := range []struct {
		specifier string
		outcome   jsmodules.Outcome
		own       string
	}{
		{"./cart", jsmodules.Found, "src/cart.ts"},
		{"./cart.js", jsmodules.Found, "src/cart.ts"},
		{"./user.model", jsmodules.Found, "src/user.model.ts"},
		{"@/ui", jsmodules.Found, "src/ui/index.tsx"},
		{"#db/pool", jsmodules.Found, "src/db/pool.ts"},
		{"@shop/money", jsmodules.Found, "packages/money/src/main.ts"},
		{"dates/zone/utc", jsmodules.Found, ""},
		{"fs/promises", jsmodules.Builtin, ""},
		{"./basket", jsmodules.NoFile, ""},
		{"@/basket", jsmodules.NoFile, ""},
		{"dates/zone/own/x", jsmodules.NotExported, ""},
		{"later", jsmodules.NotInstalled, ""},
		{"stale", jsmodules.NotInstalled, ""},
		{"never-heard-of", jsmodules.NoPackage, ""},
		{"../../outside", jsmodules.Unknown, ""},
		{"virtual:routes", jsmodules.Unknown, ""},
		{"$app/stores", jsmodules.Unknown, ""},
	} {
		own, _ := modules.Resolve("src/app.ts", c.specifier)
		if got := modules.Locate("src/app.ts", c.specifier).Outcome; got != c.outcome || own != c.own {
			t.Errorf("%s: outcome %d at %q, want %d at %q", c.specifier, got, own, c.outcome, c.own)
		}
	}
}

func TestEachTreeHasItsOwnAnswer(t *testing.T) {
	change := projecttest.Change(t,
		map[string]string{"old.js": ""}, map[string]string{"old.js": projecttest.Deleted, "old/index.js": ""})
	before, _ := jsmodules.Of(change.Before).Resolve("main.js", "./old")
	after, _ := jsmodules.Of(change.After).Resolve("main.js", "./old")
	if before != "old.js" || after != "old/index.js" {
		t.Errorf("before %q, after %q", before, after)
	}
}
