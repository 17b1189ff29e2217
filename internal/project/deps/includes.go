package deps

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// A queue holds the project's files, and after them the requirements files
// that are known as such only because a manifest names them.
type queue struct {
	files []string
	// queued is false for a project's file that no extractor has taken yet.
	queued map[string]bool
}

func newQueue(files []string) *queue {
	q := &queue{files: slices.Clone(files), queued: map[string]bool{}}
	for _, file := range files {
		if isPipFormat(file) {
			q.queued[file] = isRequirements(file)
		}
	}
	return q
}

// follow queues the files that a manifest includes. The error names one that cannot be read.
func (q *queue) follow(manifest, text string) (err error) {
	for _, name := range includedBy(manifest, text) {
		file := path.Join(path.Dir(manifest), strings.ReplaceAll(name, `\`, "/"))
		switch queued, exists := q.queued[file]; {
		case !exists:
			err = fmt.Errorf("it includes %s, which is not a requirements file among those scanned", name)
		case !queued:
			q.files, q.queued[file] = append(q.files, file), true
		}
	}
	return err
}

func includedBy(manifest, text string) (names []string) {
	switch {
	case isPipFormat(manifest):
		for line := range strings.Lines(text) {
			line = withoutComment(line)
			name, found := strings.CutPrefix(line, "--requirement")
			if !found {
				name, found = strings.CutPrefix(line, "-r")
			}
			if found {
				names = append(names, strings.Trim(name, ` ="'`))
			}
		}
	case strings.EqualFold(path.Base(manifest), "pyproject.toml"):
		document, _ := parseTOML(text)
		dynamic := document.get("tool", "setuptools", "dynamic")
		lists := append([]*node{dynamic.get("dependencies")}, dynamic.get("optional-dependencies").items()...)
		for _, list := range lists {
			for _, file := range append([]*node{list.get("file")}, list.get("file").items()...) {
				if file.value() != "" {
					names = append(names, file.text)
				}
			}
		}
	}
	return names
}
