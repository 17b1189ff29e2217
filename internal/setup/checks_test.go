package setup

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/auditgate/auditgate/internal/catalog"
)

func TestOnlyInstalledChecksAreSuggestedAsAPolicy(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	j := &job{Options: Options{Machine: Machine{Root: t.TempDir()}}}
	if err := os.MkdirAll(filepath.Join(j.Root, "node_modules/.bin"), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"biome.json", "tsconfig.json", "node_modules/.bin/tsc"} {
		if err := os.WriteFile(filepath.Join(j.Root, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	j.suggestChecks()
	_, entries, _ := strings.Cut(strings.Join(j.plan.Notes, ""), ":")
	policy, err := catalog.ParsePolicy([]byte(entries))
	if err != nil || len(policy.Checks) != 1 || policy.Checks[0].Run[0] != "tsc" ||
		!strings.Contains(entries, "# biome is not installed") {
		t.Errorf("%q gives %+v, %v", entries, policy, err)
	}
}
