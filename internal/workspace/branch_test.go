package workspace

import (
	"os"
	"testing"
	"testing/fstest"
)

func TestBranchIsReadFromGitsFiles(t *testing.T) {
	const commit = "0123456789012345678901234567890123456789\n"
	for want, files := range map[string]map[string]string{
		"topic/a": {".git/HEAD": "ref: refs/heads/topic/a\r\n"},
		"linked":  {"sub/.git": "gitdir: ../store\n", "store/HEAD": "ref: refs/heads/linked\n"},
		"rebased": {".git/HEAD": commit, ".git/rebase-merge/head-name": "refs/heads/rebased\n"},
		"":        {".git/HEAD": commit},
	} {
		dir, tree := t.TempDir(), fstest.MapFS{"sub/a.py": {}}
		for name, text := range files {
			tree[name] = &fstest.MapFile{Data: []byte(text)}
		}
		if err := os.CopyFS(dir, tree); err != nil {
			t.Fatal(err)
		}
		root, err := Open(dir + "/sub")
		if err != nil {
			t.Fatal(err)
		}
		if got := root.Branch(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		root.Close()
	}
}
