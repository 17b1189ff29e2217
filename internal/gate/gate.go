// Package gate answers one question for every door: is this change to a project
// sound? It runs the stages, decides what is old, and counts and records the verdict.
//
// A stage that rejects ends the way before anything is run or any model is
// asked. A stage that could not do what was asked of it makes the verdict
// INCOMPLETE, never APPROVED. An error means a wrong call, or a record that could
// not be written; no verdict stands then.
package gate

import (
	"golang.org/x/sync/semaphore"

	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/llm"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/workspace"
	"github.com/auditgate/auditgate/store"
)

// Options are a gate's parts. Any may be zero.
type Options struct {
	Settings config.Settings
	// Store is nil for a gate that keeps no records, counts or cache.
	Store *store.Store
	// Model is nil where the owner accepts verdicts with no model.
	Model *llm.Client
}

// Gate is safe for concurrent use.
type Gate struct {
	settings config.Settings
	store    *store.Store
	model    *llm.Client
	queue    queue
	// known is what the gate has learnt of projects' files, by their content.
	known   project.Cache
	commits commitCache
	// parsing admits source by its size, over all requests.
	parsing *semaphore.Weighted
}

// New returns a gate. It does no I/O.
func New(options Options) *Gate {
	return &Gate{
		settings: options.Settings, store: options.Store, model: options.Model,
		parsing: semaphore.NewWeighted(parsingBytes),
	}
}

// Project returns a request's view of the folder, which may be nil. The caller closes root.
func (g *Gate) Project(root *workspace.Root, policy config.Policy) *project.Project {
	return &project.Project{Root: root, Policy: policy, Settings: g.settings, Cache: &g.known}
}

// HasModel reports whether the gate asks a model.
func (g *Gate) HasModel() bool { return g.model != nil }

// Close stops the queued reviews, whose callers are told to retry. It leaves the store open.
func (g *Gate) Close() { g.queue.close() }

// ModelFor returns the client that the settings describe, or nil for none.
func ModelFor(settings config.Settings) *llm.Client {
	if settings.NoModel() {
		return nil
	}
	return llm.New(llm.Options{
		URL: settings.ModelURL, Model: settings.Model, APIKey: settings.APIKey, Parallel: settings.Parallel,
	})
}
