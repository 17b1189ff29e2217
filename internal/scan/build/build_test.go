package build

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/auditgate/auditgate/internal/workspace"
)

func TestTargets(t *testing.T) {
	var got []string
	manifests := []string{
		"a/Cargo.toml", "Cargo.toml", "go.mod", "tools/go.mod", "pom.xml", "web/package.json", "web/ui/package.json",
	}
	for _, target := range Targets(manifests) {
		got = append(got, target.Manifest)
	}
	if diff := cmp.Diff([]string{"Cargo.toml", "go.mod", "tools/go.mod", "web/package.json"}, got); diff != "" {
		t.Error(diff)
	}
}

// buildScript builds a Node project whose build is the script, and returns the project's folder too.
func buildScript(t *testing.T, script string, limit time.Duration) (Result, string) {
	if _, err := exec.LookPath("npm"); err != nil {
		t.Skip("npm is not installed")
	}
	dir := t.TempDir()
	files := map[string]string{"package.json": `{"scripts":{"build":"node build.js"}}`, "build.js": script}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	root, err := workspace.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	results, err := Run(t.Context(), root, []string{"build.js", "package.json"}, Targets([]string{"package.json"}),
		Options{Limit: limit, Offline: true})
	if err != nil {
		t.Fatal(err)
	}
	return results[0], dir
}

func TestBuildSeesNeitherTheProjectNorTheEnvironment(t *testing.T) {
	t.Setenv("DEPLOY_KEY", "visible")
	const script = `require("fs").writeFileSync("made", ""); ` +
		`console.log("key is", process.env.DEPLOY_KEY); process.exit(3)`
	result, dir := buildScript(t, script, time.Minute)
	if _, err := os.Stat(filepath.Join(dir, "made")); err == nil {
		t.Error("the build wrote to the project")
	}
	if result.Status != Failed || !strings.Contains(result.Output, "key is undefined") {
		t.Errorf("%+v", result)
	}
}

func TestRunningOutOfTimeIsNoFailure(t *testing.T) {
	result, _ := buildScript(t, `setInterval(() => {}, 1000)`, 500*time.Millisecond)
	if result.Status != NotRun || !strings.Contains(result.Reason, "time limit") {
		t.Errorf("%+v", result)
	}
}
