package suite

import (
	"fmt"
	"strings"
	"testing"

	"github.com/auditgate/auditgate/internal/project/projecttest"
)

func TestOnlyNewDiagnosticsCount(t *testing.T) {
	tree := projecttest.Change(t, map[string]string{"src/a.x": ""}, nil).After
	for tool, format := range map[string]string{
		"mypy":   "src/a.x:%[1]d: error: %[2]s  [misc]\nsrc/a.x:%[1]d: note: see line %[1]d\n",
		"tsc":    "src/a.x(%d,5): error TS2322: %s\n",
		"vet":    "# shop\nvet: ./src/a.x:%d:2: %s\n",
		"eslint": "\nsrc/a.x\n  %d:3  error  %s  a-rule\n",
		"ruff":   "F821 %[2]s\n --> src/a.x:%[1]d:1\n  |\n%[1]d | quoted%[1]d\n  |\n",
	} {
		before := fmt.Sprintf(format, 3, "an old fault") + "Found 1 error\n"
		moved := fmt.Sprintf(format, 14, "an old fault")
		if fresh := newInBoth(moved, moved, before, tree); fresh != nil {
			t.Errorf("%s: a fault that moved is new: %v", tool, fresh)
		}
		after := moved + fmt.Sprintf(format, 20, "a new fault") + "Found 2 errors\n"
		fresh := newInBoth(after, after, before, tree)
		if len(fresh) != 1 || fresh[0].Line != 20 || !strings.Contains(fresh[0].text, "a new fault") {
			t.Errorf("%s: got %v", tool, fresh)
		}
	}
}

func TestTestScriptsGiveTheRunnerAndItsFlags(t *testing.T) {
	for command, want := range map[string]string{
		"cross-env TZ=UTC jest --coverage -c 'my conf.js' --watch": "jest [TZ=UTC] [-c my conf.js]",
		"node --experimental-vm-modules node_modules/jest/bin/jest.js": "jest " +
			"[NODE_OPTIONS=--experimental-vm-modules] []",
		"vitest run --environment=jsdom":                                  "vitest [] [--environment=jsdom]",
		"c8 node --import tsx --test --experimental-test-coverage 'test'": "node --test [] [--import tsx]",
	} {
		g := groupOfCommand(command, ".", []string{"jest", "vitest", nodeTest})
		if got := fmt.Sprint(g.runner, " ", g.env, g.flags); got != want {
			t.Errorf("%s: got %s", command, got)
		}
	}
}
