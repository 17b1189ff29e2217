package evaluate

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// runners turn a pair's code and its proof into a program that fails if the proof does.
var runners = map[string]struct {
	command []string
	program func(code, proof string) string
}{
	".py": {[]string{"python3"}, func(code, proof string) string {
		return code + `
def raises(kind, function, *arguments):
    try:
        function(*arguments)
    except kind:
        return True
    return False
` + proof
	}},
	".js": {[]string{"node"}, func(code, proof string) string {
		return `const assert = require("node:assert/strict");` + "\n" + code + proof
	}},
	".go": {[]string{"go", "run"}, func(code, proof string) string {
		return code + "\nfunc fails(_ int, err error) bool { return err != nil }\n" +
			"func main() { if !(" + strings.TrimSpace(proof) + `) { panic("wrong") } }`
	}},
}

func TestEachBuiltInPairIsWhatItClaims(t *testing.T) {
	archive, err := txtar.ParseFile(filepath.Join("testdata", "proofs.txtar"))
	pairs := BuiltIn()
	if err != nil || len(archive.Files) != len(pairs) {
		t.Fatalf("%d pairs, and proofs that do not match them: %v", len(pairs), err)
	}
	for i, pair := range pairs {
		t.Run(pair.ID, func(t *testing.T) {
			runner := runners[filepath.Ext(pair.Path)]
			if _, err := exec.LookPath(runner.command[0]); err != nil {
				t.Skipf("%s is not installed", runner.command[0])
			}
			t.Parallel()
			run := func(code string) (string, error) {
				dir, name := t.TempDir(), "pair"+filepath.Ext(pair.Path)
				err := os.WriteFile(
					filepath.Join(dir, name),
					[]byte(runner.program(code, string(archive.Files[i].Data))),
					0o600,
				)
				if err != nil {
					t.Fatal(err)
				}
				command := exec.CommandContext(
					t.Context(),
					runner.command[0],
					append(runner.command[1:len(runner.command):len(runner.command)], name)...)
				command.Dir = dir
				output, err := command.CombinedOutput()
				return string(output), err
			}
			if output, err := run(pair.Correct); err != nil {
				t.Errorf("the correct code fails:\n%s", output)
			}
			output, err := run(pair.Buggy)
			if err == nil || (!strings.Contains(output, "AssertionError") && !strings.Contains(output, "panic:")) {
				t.Errorf("the faulty code does not fail its proof:\n%s", output)
			}
		})
	}
}

func TestReadPairs(t *testing.T) {
	const pair = `{"correct": "a", "buggy": "b"`
	pairs, err := ReadPairs(strings.NewReader("\ufeff" + pair + `, "ID": 7, "more": 1}` + "\r\n\r\n" + pair + "}"))
	if err != nil || len(pairs) != 2 || pairs[0] != (Pair{ID: "7", Correct: "a", Buggy: "b"}) ||
		pairs[1].ID != "line 3" {
		t.Fatal(pairs, err)
	}
	for text, want := range map[string]string{
		"\n":                             "no pairs",
		pair + "}\n" + pair:              "line 2",
		`{"code": "a"}`:                  `"passes" is missing`,
		`{"correct": "a"}`:               "missing",
		`{"correct": "a", "buggy": "a"}`: "the same",
		"\x00\x01":                       "not text",
	} {
		if _, err := ReadPairs(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
