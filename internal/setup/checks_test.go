package setup

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/auditgate/auditgate/internal/catalog"
)

func TestSuggestedChecksAreAPolicy(t *testing.T) {
	j := &job{Options: Options{Machine: Machine{Root: t.TempDir()}}}
	if err := os.WriteFile(filepath.Join(j.Root, "pyproject.toml"), []byte("[tool.mypy]\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	j.suggestChecks()
	_, entries, _ := strings.Cut(strings.Join(j.plan.Notes, ""), ":")
	policy, err := catalog.ParsePolicy([]byte(entries))
	if err != nil || len(policy.Checks) != 1 || policy.Checks[0].Run[0] != "mypy" {
		t.Errorf("%q gives %+v, %v", entries, policy, err)
	}
}
