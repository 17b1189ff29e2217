// Package project holds what is known about the code around a change: the
// root, the policy, each file's role, and each file before and after.
//
// Files are read and parsed when they are first asked for. Nothing here writes
// to a project or runs its code. Every value is safe for concurrent use.
package project

import (
	"sync/atomic"

	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/workspace"
)

// Project is one request's view of a folder of code.
type Project struct {
	// Root is nil for code that belongs to no folder, such as a pasted snippet.
	Root   *workspace.Root
	Policy config.Policy
	// Settings are the user's, never the project's. With no Home, nothing is kept on disk.
	Settings config.Settings
	// Cache outlives the request. It may be nil.
	Cache *Cache

	recent recent
	kept   atomic.Int64
	sweep  atomic.Pointer[Sweep]
}

// Dir returns the root's absolute path, or "" if there is no root.
func (p *Project) Dir() string {
	if p.Root == nil {
		return ""
	}
	return p.Root.Dir()
}
