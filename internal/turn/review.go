package turn

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/auditgate/auditgate/auditor/integrity"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/catalog"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/diff"
	"github.com/auditgate/auditgate/internal/gate"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/workspace"
)

// review gathers the verdicts on the work trees that an agent has worked in.
type review struct {
	*Session
	rounds   *rounds
	openGate func() (*gate.Gate, error)

	// rejections hold only what blocks, and are for the agent. The rest is for the user.
	rejections []audit.Result
	weakened   []audit.Finding
	notices    []string
	// asking are the weakened tests among the rejections.
	asking []string
}

func (r *review) tell(format string, args ...any) {
	r.notices = append(r.notices, fmt.Sprintf(format, args...))
}

func (r *review) judgeAll(ctx context.Context) {
	shots, edits := readAll[snapshot](r.state, treeKind), readAll[edit](r.state, editKind)
	isWatched := func(top string) bool {
		return slices.ContainsFunc(shots, func(shot snapshot) bool { return shot.Top == top })
	}
	tops := r.tops()
	for _, e := range edits {
		tops = append(tops, e.Top)
	}
	for _, top := range tops {
		if !isWatched(top) {
			shots = append(shots, snapshot{Top: top})
		}
	}
	for i := 0; i < len(shots); i++ {
		c, err := r.changesIn(ctx, shots[i], edits)
		if errors.Is(err, fs.ErrNotExist) {
			continue // the work tree has been removed
		} else if err != nil {
			r.tell("this turn's changes were not checked: %v", err)
			continue
		}
		for _, dir := range c.addedWorktrees {
			if r.state.has(worktreeKind, "") && !isWatched(dir) {
				shots = append(shots, asCreated(ctx, dir, c.snapshot))
			}
		}
		c.repositories = slices.DeleteFunc(c.repositories, func(name string) bool {
			dir := filepath.Join(c.Top, name)
			return isWatched(dir) || workspace.CommonDirOf(dir) == workspace.CommonDirOf(c.Top)
		})
		r.judgeTree(ctx, c)
		c.close()
	}
}

// changesIn compares a work tree that has no snapshot with HEAD, and keeps to that commit for the rounds to come.
func (r *review) changesIn(ctx context.Context, shot snapshot, edits []edit) (_ *changes, err error) {
	if shot.At.IsZero() {
		if shot, err = takeSnapshot(ctx, shot.Top, sinceHead); err != nil {
			return nil, err
		}
		_ = r.state.write(treeKind, shot.Top, shot) // saving the rounds reports a home that cannot be written
	}
	return r.changesSince(ctx, &shot, edits)
}

// asCreated is the snapshot of a work tree that was added during the turn.
func asCreated(ctx context.Context, dir string, sibling *snapshot) snapshot {
	root, err := workspace.Open(dir)
	if err != nil {
		return snapshot{Top: dir}
	}
	defer root.Close()
	return snapshot{
		Top: dir, At: time.Now(), Commit: firstOf(&repository{ctx: ctx, root: root}, "HEAD"),
		Refs: sibling.Refs, Worktrees: sibling.Worktrees, Ignored: sibling.Ignored, Stashes: sibling.Stashes,
	}
}

// judgeTree makes one change of the project that the agent works in, and one of the rest of the work tree.
func (r *review) judgeTree(ctx context.Context, c *changes) {
	if len(c.unjudged) > 0 {
		r.tell("not checked: what lies in %s", report.Shorten(strings.Join(c.unjudged, ", "), briefChars))
	}
	own, isUncommitted := r.projectIn(c)
	names := slices.Concat(c.files, c.repositories)
	if isUncommitted || slices.ContainsFunc(names, config.NamesPolicy) {
		r.tell("%s has changed. If you changed it, commit it: "+
			"the end of a turn uses the policy that was committed before the turn.", config.PolicyFile)
	}
	byProject := map[string][]string{}
	for _, name := range names {
		prefix := ""
		if strings.HasPrefix(name, own) {
			prefix = own
		}
		byProject[prefix] = append(byProject[prefix], name)
	}
	for _, prefix := range slices.Compact([]string{own, ""}) {
		if len(byProject[prefix]) == 0 {
			continue
		}
		if err := r.judgeProject(ctx, c, prefix, byProject[prefix]); err != nil {
			r.tell("this turn's changes were not checked: %v", err)
		}
	}
}

// projectIn returns the folder of the committed policy that is nearest to the agent, with a final slash, or "" for
// the top. A policy that is not committed neither applies nor marks a project.
func (r *review) projectIn(c *changes) (prefix string, passedUncommitted bool) {
	dir, err := filepath.Rel(c.Top, workspace.Resolve(r.folders[0]))
	if err != nil || !filepath.IsLocal(dir) {
		dir = "."
	}
	for dir = filepath.ToSlash(dir); ; dir = path.Dir(dir) {
		prefix = strings.TrimPrefix(dir+"/", "./")
		committed := c.committed(prefix + config.PolicyFile)
		if now := onDisk(c.root, prefix+config.PolicyFile, workspace.MaxTextBytes); now.exists != committed.exists ||
			len(workspace.Edits(committed.text, now.text)) > 0 {
			passedUncommitted = true
		}
		if committed.exists || dir == "." {
			return prefix, passedUncommitted
		}
	}
}

func (r *review) judgeProject(ctx context.Context, c *changes, prefix string, names []string) error {
	policy, err := catalog.ParsePolicy([]byte(c.committed(prefix + config.PolicyFile).text))
	if err != nil {
		r.tell("the committed policy was not used: %v", err)
	}
	g, err := r.openGate()
	if err != nil {
		return err
	}
	root, err := workspace.Open(filepath.Join(c.Top, prefix))
	if err != nil {
		return err
	}
	defer root.Close()
	change := func(run project.Run) *project.Change {
		p := g.Project(root, policy)
		var deltas []*project.Delta
		for _, name := range names {
			if delta := c.delta(p, prefix, name); delta != nil {
				deltas = append(deltas, delta)
			}
		}
		terms := project.Terms{Run: run, Task: audit.Task{Project: root.Dir()}}
		return project.NewChange(p.Disk(ctx), terms, diff.PairRenames(deltas)...)
	}
	var kept []audit.Finding
	if len(r.rounds.Asked) > 0 {
		// To reject what the agent has answered for would keep the tests and the model from seeing the rest.
		found, _ := g.Inspect(ctx, change(project.RunNothing), gate.ToProject) // the audit meets the same error
		if blocking, asked := r.sort(found.Findings); len(blocking) == 0 {
			kept = asked
		}
		for _, f := range kept {
			policy.Allow = append(policy.Allow, config.Allow{Rule: f.Rule})
		}
	}
	result, err := g.Audit(ctx, change(project.RunTests))
	blocking, asked := r.sort(result.Findings)
	if result.Status == "" {
		return err
	} else if err != nil {
		r.tell("the review was not recorded: %v", err)
	}
	result.Findings, r.weakened = blocking, slices.Concat(r.weakened, kept, asked)
	r.conclude(result, root.Dir())
	return nil
}

// sort returns what blocks, apart from the weakened tests that the agent has been sent back for once.
func (r *review) sort(findings []audit.Finding) (blocking, asked []audit.Finding) {
	for _, f := range findings {
		switch {
		case !f.Blocking:
		case integrity.SendsBackOnce(f) && r.rounds.Asked[keyOf(f)]:
			asked = append(asked, f)
		default:
			blocking = append(blocking, f)
		}
	}
	return blocking, asked
}

// briefChars bounds a notice of what was not checked, which the user reads after every such turn.
const briefChars = 600

func (r *review) conclude(result audit.Result, dir string) {
	switch {
	case len(result.Findings) > 0:
		for _, f := range result.Findings {
			if integrity.SendsBackOnce(f) {
				r.asking = append(r.asking, keyOf(f))
			}
		}
		if !isWithin(dir, workspace.Resolve(r.folders[0])) {
			for i, f := range result.Findings {
				result.Findings[i].Path = filepath.Join(dir, f.Path) // the agent would look in its own folder
			}
		}
		r.rejections = append(r.rejections, result)
	case result.Next == audit.Retry:
		r.tell("this turn's changes were not approved: the model ran out of time; " +
			"`auditgate diff` goes on from where it stopped")
	case result.Status == audit.Incomplete:
		r.tell("this turn's changes were not approved: %s", result.Reason)
	case len(result.NotChecked) > 0 && result.Reason != "":
		r.tell("not checked: %s", report.Shorten(result.Reason, briefChars))
	}
}
