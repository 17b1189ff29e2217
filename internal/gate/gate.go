// Package gate is the pipeline that every door calls: mask, route, sentinel,
// rules, review or plan, verdict, attempts, record.
//
// A stage that rejects ends the way before any model is asked. A stage that
// could not run makes the verdict INCOMPLETE, never APPROVED. An error means a
// wrong call, or a record that could not be written; no verdict stands then.
package gate

import (
	"slices"

	"github.com/auditgate/auditgate/auditor/review"
	"github.com/auditgate/auditgate/auditor/rules"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/llm"
	"github.com/auditgate/auditgate/internal/secrets"
	"github.com/auditgate/auditgate/sentinel"
	"github.com/auditgate/auditgate/store"
)

// Options are a gate's parts. Either may be nil.
type Options struct {
	// Store is nil for a gate that keeps no records, counts or cache.
	Store *store.Store
	// Model is nil where the owner accepts verdicts from the sentinel and rules alone.
	Model *llm.Client
}

// Gate is safe for concurrent use.
type Gate struct {
	store *store.Store
	model *llm.Client
	queue queue
}

// New returns a gate. It does no I/O.
func New(options Options) *Gate {
	return &Gate{store: options.Store, model: options.Model}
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
	return llm.New(
		llm.Options{
			URL:      settings.ModelURL,
			Model:    settings.Model,
			APIKey:   settings.APIKey,
			Parallel: settings.Parallel,
		},
	)
}

// Request is a submission, and the terms on which to judge it.
type Request struct {
	audit.Submission
	Policy config.Policy
	// Before is the file's earlier content. Findings that it had are dropped,
	// and only the functions that changed are reviewed.
	Before *string
	// Fragment marks part of a file: no syntax findings, and no whole-file rules.
	Fragment bool
	// SentinelOnly spares Inspect the rules, for a caller that would not use them.
	SentinelOnly bool
	// Pasted marks text that is not a file on disk, whatever its Path: it may be
	// wrapped in Markdown fences.
	Pasted bool
	// Progress, if set, follows the model's work.
	Progress func(done, total int)
}

// Rules describes every rule that the gate can report.
func Rules() []audit.RuleInfo {
	return slices.Concat(sentinel.Rules(), []audit.RuleInfo{secrets.Rule}, rules.All(), review.Rules())
}
