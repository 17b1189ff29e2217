package diff

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/gate"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/workspace"
)

// Options say how a change is judged.
type Options struct {
	Policy config.Policy
	// Rules are the caller's own, for the model. There is no goal: the review
	// would hold each file to all of it.
	Rules string
	// Progress, if set, is told of each finished file, one call at a time.
	Progress func(done, total int)
}

// Review is the verdict on a change, and what became of each file.
type Review struct {
	audit.Result
	// Files are those that did change, in order of path.
	Files []FileReview
	// submission is what Record stores.
	submission audit.Submission
}

// FileReview is one changed file.
type FileReview struct {
	Path string `json:"path"`
	// OldPath is set for a renamed file.
	OldPath string `json:"old_path,omitempty"`
	Kind    Kind   `json:"change"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Binary  bool   `json:"binary,omitempty"`

	language audit.Language
	// result is the file's own verdict. It has no status if there was nothing to check.
	result audit.Result
	// same says that the file turned out not to have changed.
	same bool
	// partial says that only the hunks were seen.
	partial bool
	patch   string
}

// Review judges the files side by side and merges their verdicts. It records
// nothing. A file that is not done when ctx ends is INCOMPLETE.
func (c *Change) Review(ctx context.Context, g *gate.Gate, options Options) Review {
	started := time.Now()
	files := make([]FileReview, len(c.files))
	var group errgroup.Group
	// A model server answers a few requests at once even where there are few cores.
	group.SetLimit(max(runtime.GOMAXPROCS(0), 4))
	var progress sync.Mutex
	done := 0
	for i := range c.files {
		group.Go(func() error {
			files[i] = reviewer{g, options}.review(ctx, &c.files[i])
			progress.Lock()
			defer progress.Unlock()
			if done++; options.Progress != nil {
				options.Progress(done, len(files))
			}
			return nil
		})
	}
	_ = group.Wait() // a file's failure is in its result
	files = slices.DeleteFunc(files, func(f FileReview) bool { return f.same })
	slices.SortStableFunc(files, func(a, b FileReview) int { return cmp.Compare(a.Path, b.Path) })
	review := Review{Result: merge(files), Files: files, submission: audit.Submission{
		Content: joinPatches(files), Mode: audit.ModeCode, Rules: options.Rules, Task: audit.Task{Project: c.project},
	}}
	review.DurationMS = float64(time.Since(started).Microseconds()) / 1000
	return review
}

// Record stores the review and returns its result with an id. A change with no
// files leaves no record.
func (r *Review) Record(ctx context.Context, g *gate.Gate) (audit.Result, error) {
	if len(r.Files) == 0 {
		return r.Result, nil
	}
	return g.Conclude(ctx, audit.RecordChange, r.submission, r.Result)
}

type reviewer struct {
	gate *gate.Gate
	Options
}

func (r reviewer) review(ctx context.Context, f *file) FileReview {
	review := FileReview{Path: cmp.Or(f.newPath, f.oldPath), Kind: f.kind()}
	if review.Kind == Renamed {
		review.OldPath = f.oldPath
	}
	review.language, review.patch = audit.LanguageOfPath(review.Path), patchHeader(f)
	if ctx.Err() != nil {
		review.result = audit.Result{
			Status: audit.Incomplete,
			Reason: "the time ran out; review the change in parts, or with `auditgate diff`",
		}
		return review
	}
	v, err := f.read()
	switch {
	case review.Kind == Deleted:
		if text, err := workspace.Text(f.oldPath, v.before); err == nil {
			review.Removed = len(workspace.SplitLines(text))
		}
		return review
	case err == nil && review.Kind == Modified && v.before == v.after:
		return FileReview{same: true}
	}
	var c *comparison
	if err == nil {
		c, err = compare(f.oldPath, f.newPath, v, r.Policy)
	}
	if err != nil {
		review.Binary = errors.Is(err, syntax.ErrBinary)
		review.result = unreadable(review.language, err)
		return review
	}
	if len(c.edits) == 0 {
		review.same = review.Kind == Modified
		return review
	}
	review.language, review.partial, review.patch = c.language, c.excerpt != nil, review.patch+c.hunks()
	review.Added, review.Removed = c.counts()
	review.result = r.judge(ctx, c)
	return review
}

// unreadable is the result of a file whose text could not be had.
func unreadable(language audit.Language, err error) audit.Result {
	switch {
	case errors.Is(err, errNotAFile):
		return audit.Result{Reason: "links, submodules and nested repositories are not followed"}
	case errors.Is(err, workspace.ErrTooLarge):
		err = errTooLarge
	case errors.Is(err, syntax.ErrBinary) && language == "":
		return audit.Result{}
	}
	if language == "" {
		return audit.Result{Reason: "not searched for secrets: " + err.Error()}
	}
	return audit.Result{Status: audit.Incomplete, Reason: err.Error()}
}

var errTooLarge = errors.New("it has over 16 MiB; split it, or have git ignore it")

func (r reviewer) judge(ctx context.Context, c *comparison) audit.Result {
	result, own := audit.Result{CheckedBy: []audit.Stage{audit.StageSecrets}}, c.newSecrets
	if c.language != "" {
		request := c.request(r.Policy)
		request.Rules = r.Rules
		judged, err := r.gate.Judge(ctx, request)
		switch {
		case unchecked(err) != nil:
			result.Status, result.Reason = audit.Incomplete, err.Error()
		case len(judged.CheckedBy) == 0:
			// The gate could not read the file, so the secret scan is all that it gets.
			result.Status, result.Next, result.Reason = judged.Status, judged.Next, judged.Reason
		default:
			result, own = judged, nil
		}
	}
	stubs := map[int]bool{}
	for _, finding := range result.Findings {
		stubs[finding.Line] = stubs[finding.Line] || finding.Category == audit.Stubs
	}
	for _, advice := range advise(c.language, c.masked, c.added) {
		if advice.Path = c.path; advice.Category != audit.Stubs || !stubs[advice.Line] {
			own = append(own, advice)
		}
	}
	own, allowed := r.Policy.Apply(own)
	result.Findings, result.Suppressed = c.place(append(result.Findings, own...)), result.Suppressed+allowed
	// The gate stops at a fault, so if that fault was the excerpt's own, the rest never ran.
	if result.Status == audit.Rejected && audit.CountBlocking(result.Findings) == 0 && r.gate.HasModel() &&
		!slices.Contains(result.CheckedBy, audit.StageReview) {
		result.Status, result.Reason = audit.Incomplete, "the hunks cannot be judged alone; review the change in its repository"
	}
	if c.cutShort {
		result.Status, result.Reason = audit.Incomplete, "the diff ends before its last hunk does; give all of it, or correct that hunk's counts"
	}
	if c.excerpt != nil && c.language != "" && result.Reason == "" {
		result.Reason = "only the hunks were read, since no file here fits them"
	}
	if namesPolicy(c.path) {
		result.Reason = "the change edits the policy"
	}
	return result
}
