package toolchain

import (
	"strings"
	"testing"
)

func TestFoldersToRoot(t *testing.T) {
	for dir, want := range map[string]string{
		"": ".", ".": ".", "a/b/": "a/b a .", "a/../b": "b .", "../a": ".", "/a": ".",
	} {
		if got := strings.Join(FoldersToRoot(dir), " "); got != want {
			t.Errorf("%q gives %q, want %q", dir, got, want)
		}
	}
}
