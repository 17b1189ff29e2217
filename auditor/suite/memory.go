package suite

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"

	"github.com/natefinch/atomic"

	"github.com/auditgate/auditgate/auditor/scratch"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/toolchain"
)

// memory is a project's last report of one kind, with a digest of all that it followed from.
type memory struct {
	Digest string
	Report audit.Report
}

// remembered returns the last report if nothing has changed since, and else runs. A report that is not
// lasting is not kept.
func remembered(
	ctx context.Context,
	change *project.Change,
	kind string,
	subjects []string,
	run func() (_ audit.Report, lasting bool),
) audit.Report {
	if change.Settings.Home == "" {
		report, _ := run()
		return report
	}
	file := filepath.Join(
		change.Settings.Home, "test_results", fmt.Sprintf("%.10x-%s.json", sha256.Sum256([]byte(change.Dir())), kind))
	var last memory
	now := memory{Digest: digest(change, subjects)}
	if saved, err := os.ReadFile(file); err == nil && json.Unmarshal(saved, &last) == nil && last.Digest == now.Digest {
		return last.Report
	}
	var lasting bool
	if now.Report, lasting = run(); lasting && ctx.Err() == nil {
		if encoded, err := json.Marshal(now); err == nil && os.MkdirAll(filepath.Dir(file), 0o700) == nil {
			_ = atomic.WriteFile(file, bytes.NewReader(encoded)) // it would only have saved time
		}
	}
	return now.Report
}

// digest covers both trees, the settings, this program and what is installed.
func digest(change *project.Change, subjects []string) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %+v %+v %v\n", subjects, change.Policy, change.Settings.Sandbox, change.Settings.Budget())
	for _, name := range change.Settings.Sandbox.Env {
		fmt.Fprintf(hash, "%q\n", os.Getenv(name))
	}
	paths := change.After.Paths()
	sums := make([]string, len(paths))
	parallel.Each(paths, func(i int, name string) { sums[i] = sum(change, change.After.File(name)) })
	fmt.Fprintf(hash, "%q %q\n", paths, sums)
	for _, delta := range change.Files {
		if old := delta.Old(); old != nil {
			fmt.Fprintf(hash, "%q %s", old.Path, sum(change, old))
		}
		fmt.Fprintf(hash, " %q\n", delta.Path)
	}
	self, _ := os.Executable()
	stamp(hash, self)
	stampInstalled(hash, change.Dir(), ".")
	for _, name := range paths {
		if path.Dir(name) != "." && project.RoleOf(name) == project.Manifest {
			stampInstalled(hash, change.Dir(), path.Dir(name))
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// sum also covers the mode, and goes by size and time for a file that is too large to read.
func sum(change *project.Change, file *project.File) string {
	content, unread := file.Raw()
	text := fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
	if file == nil {
		return text
	}
	info, err := os.Lstat(filepath.Join(change.Dir(), file.Path))
	switch {
	case err != nil:
		return text
	case unread != nil:
		return fmt.Sprint(info.Size(), info.ModTime())
	}
	return text + info.Mode().String()
}

// stampInstalled relies on an installer's changing the folder that it installs in.
func stampInstalled(hash io.Writer, root, dir string) {
	stamp(hash, filepath.Join(root, dir, "node_modules"))
	scratch.StampOutside(hash, root, dir)
	if python, err := toolchain.FindPython(root, dir); err == nil {
		stamp(hash, append([]string{python.Program}, python.SitePackages...)...)
	}
	if node, err := toolchain.FindNode(root, dir); err == nil {
		stamp(hash, node.Program)
	}
	if tool, err := toolchain.FindGo(root, dir); err == nil {
		stamp(hash, tool.Program)
	}
}

func stamp(hash io.Writer, paths ...string) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			fmt.Fprintln(hash, path, info.Size(), info.ModTime().UnixNano())
		}
	}
}
