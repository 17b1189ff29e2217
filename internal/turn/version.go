package turn

import (
	"crypto/sha1" //nolint:gosec // git's own name for a file's content
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/secrets"
	"github.com/auditgate/auditgate/internal/workspace"
)

// version is a file at one moment. The zero version does not exist.
type version struct {
	exists bool
	text   string
	// stamp stands for the text of a file that was not read.
	stamp string
}

// onDisk reads a file as git would add it: a link's text is its target.
func onDisk(root *workspace.Root, name string, limit int64) version {
	info, err := root.Lstat(name)
	switch {
	case err != nil || info.IsDir():
		return version{}
	case info.Mode()&fs.ModeSymlink != 0:
		target, _ := os.Readlink(filepath.Join(root.Dir(), name))
		return version{exists: true, text: target}
	case info.Size() <= limit:
		if content, err := root.ReadFile(name, limit); err == nil {
			return version{exists: true, text: string(content)}
		}
	}
	return version{exists: true, stamp: stampOf(info)}
}

func stampOf(info fs.FileInfo) string { return fmt.Sprint(info.Size(), info.ModTime().UnixNano()) }

// isBlob reports whether git would give the version that id.
func (v version) isBlob(id string) bool {
	if !v.exists || v.stamp != "" || id == "" {
		return false
	}
	object := fmt.Appendf(nil, "blob %d\x00%s", len(v.text), v.text)
	if len(id) == 2*sha256.Size {
		return id == fmt.Sprintf("%x", sha256.Sum256(object))
	}
	return id == fmt.Sprintf("%x", sha1.Sum(object)) //nolint:gosec // as above
}

type digest = [sha256.Size]byte

// kept is a version that is fit to be stored.
type kept struct {
	Exists bool
	Stamp  string
	Digest digest
	// Masked is the text, if HasText. Hidden has the digest of each line that masking changed, by its index.
	HasText bool
	Masked  string
	Hidden  map[int]digest
}

func keep(name string, v version) kept {
	k := kept{Exists: v.exists, Stamp: v.stamp, Digest: sha256.Sum256([]byte(v.text))}
	if k.HasText = v.stamp == "" && !strings.Contains(v.text, "\x00"); !k.HasText {
		return k
	}
	if k.Masked = secrets.HideFile(name, v.text); k.Masked != v.text {
		k.Hidden = map[int]digest{}
		masked := slices.Collect(strings.Lines(k.Masked))
		for i, line := range slices.Collect(strings.Lines(v.text)) {
			if line != masked[i] {
				k.Hidden[i] = sha256.Sum256([]byte(strings.TrimSpace(line)))
			}
		}
	}
	return k
}

// holds reports whether a file is still as it was kept.
func (k *kept) holds(root *workspace.Root, name string, now version) bool {
	if k.Stamp != "" {
		info, err := root.Lstat(name)
		return err == nil && stampOf(info) == k.Stamp
	}
	return k.Exists == now.exists && now.stamp == "" && k.Digest == sha256.Sum256([]byte(now.text))
}

// restore takes each hidden line back from a later text, if that still has it, so that an old secret is known as old.
func (k *kept) restore(later string) version {
	if len(k.Hidden) == 0 {
		return version{exists: k.Exists, text: k.Masked}
	}
	known := map[digest]string{}
	for line := range strings.Lines(later) {
		known[sha256.Sum256([]byte(strings.TrimSpace(line)))] = strings.TrimSpace(line)
	}
	lines := slices.Collect(strings.Lines(k.Masked))
	for i, hidden := range k.Hidden {
		if line, found := known[hidden]; found {
			lines[i] = strings.Replace(lines[i], strings.TrimSpace(lines[i]), line, 1)
		}
	}
	return version{exists: true, text: strings.Join(lines, "")}
}
