package turn

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// move is a change from one commit to another that is other people's work.
type move struct{ from, to string }

// history tells the agent's commits from those that a pull, merge, rebase or checkout brought.
type history struct {
	git *repository
	// parents has each commit that no ref led to when the turn began.
	parents map[string][]string
	// fetched came from another repository, unless they were made here and then pushed.
	fetched, made map[string]bool
}

// movesSince returns, oldest first, what others' commits have changed since a snapshot. A step back along the same
// branch, by a reset or an amended commit, is not among them: to undo a commit is the agent's own change.
func movesSince(git *repository, shot *snapshot, head, branch string) []move {
	merging := git.merging()
	if head == "" || head == shot.Commit && merging == "" {
		return nil
	}
	// Another branch is taken as it was, or as it was made.
	start, switched := shot.Commit, branch != shot.Branch || branch == ""
	if switched {
		start = cmp.Or(shot.Refs[branch], firstOf(git, branch), head)
	}
	h := readHistory(git, shot, start, head, merging)
	var moves []move
	if switched {
		moves = h.brought(shot.Commit, start, false)
	}
	moves = append(moves, h.brought(start, head, true)...)
	if merging != "" {
		moves = append(moves, h.brought(head, merging, true)...)
	}
	return slices.DeleteFunc(moves, func(m move) bool { return m.from == m.to })
}

// firstOf returns the commit at which a ref was made, or "".
func firstOf(git *repository, ref string) string {
	if ref == "" {
		return ""
	}
	log := git.try("log", "--walk-reflogs", "--format=%H", ref, "--")
	return log[strings.LastIndexByte(log, '\n')+1:]
}

func readHistory(git *repository, shot *snapshot, tips ...string) *history {
	h := &history{git: git, parents: map[string][]string{}, fetched: map[string]bool{}, made: map[string]bool{}}
	revisions := slices.Clone(tips)
	for old := range maps.Values(shot.Refs) {
		revisions = append(revisions, "^"+old)
	}
	if shot.Commit != "" {
		revisions = append(revisions, "^"+shot.Commit)
	}
	lines, err := git.root.Ancestry(git.ctx, slices.DeleteFunc(revisions, func(r string) bool { return r == "" }))
	git.err = cmp.Or(git.err, err)
	for _, line := range lines {
		h.parents[line[0]] = line[1:]
	}
	if len(h.parents) > 0 {
		h.markFetched(append(h.readReflog(), fetchedTips(git)...))
	}
	return h
}

// readReflog notes the commits that were made here, and returns those that a pull brought.
func (h *history) readReflog() (pulled []string) {
	log := h.git.try("log", "--walk-reflogs", "--max-count=2000", "--format=%H %gs", "HEAD", "--branches")
	for _, line := range split(log, '\n') {
		commit, entry, _ := strings.Cut(line, " ")
		action, detail, _ := strings.Cut(entry, ": ")
		verb, _, _ := strings.Cut(action, " ")
		arrived := strings.EqualFold(detail, "Fast-forward") || strings.HasSuffix(action, "(start)") ||
			action == "initial pull"
		switch {
		case arrived && strings.Contains(action, "pull"):
			pulled = append(pulled, commit)
		case arrived, strings.HasSuffix(action, "(finish)"), strings.HasSuffix(action, "(abort)"):
		case slices.Contains([]string{"commit", "revert", "cherry-pick", "am", "rebase", "merge", "pull"}, verb):
			if h.made[commit] = true; verb == "pull" && len(h.parents[commit]) > 1 {
				pulled = append(pulled, h.parents[commit][1:]...)
			}
		}
	}
	return pulled
}

func fetchedTips(git *repository) []string {
	tips := strings.Fields(git.run("for-each-ref", "--format=%(objectname)", "refs/remotes"))
	file := git.try("rev-parse", "--git-path", "FETCH_HEAD")
	if !filepath.IsAbs(file) {
		file = filepath.Join(git.root.Dir(), file)
	}
	lastFetch, _ := os.ReadFile(file) // there may have been none
	for _, line := range split(string(lastFetch), '\n') {
		commit, _, _ := strings.Cut(line, "\t")
		tips = append(tips, commit)
	}
	return tips
}

func (h *history) markFetched(pending []string) {
	for len(pending) > 0 {
		commit := pending[0]
		if pending = pending[1:]; !h.fetched[commit] {
			h.fetched[commit], pending = true, append(pending, h.parents[commit]...)
		}
	}
}

func (h *history) isOwn(commit string) bool {
	_, isNew := h.parents[commit]
	return isNew && (h.made[commit] || !h.fetched[commit])
}

// brought returns others' work on the way from one commit to another, which sinceFork starts where the two part.
func (h *history) brought(from, tip string, sinceFork bool) []move {
	if sinceFork && from != "" {
		from = h.git.try("merge-base", from, tip)
	}
	var chain []string
	for ; tip != from; tip = h.firstParent(tip) {
		if _, isNew := h.parents[tip]; !isNew {
			break
		}
		chain = append(chain, tip)
	}
	moves := []move{{from, tip}}
	for _, commit := range slices.Backward(chain) {
		switch parent, last := h.firstParent(commit), &moves[len(moves)-1]; {
		case h.isOwn(commit) && parent != "":
			for _, other := range h.parents[commit][1:] {
				moves = append(moves, h.brought(parent, other, true)...)
			}
		case h.isOwn(commit):
		case last.to == parent:
			last.to = commit
		default:
			moves = append(moves, move{parent, commit})
		}
	}
	return moves
}

func (h *history) firstParent(commit string) string { return cmp.Or(h.parents[commit]...) }

// setAside names the agent's work that is no longer in the work tree, and so cannot be judged there.
func setAside(git *repository, shot *snapshot, refs map[string]string, head string) []string {
	var places []string
	var checkedOut []string
	for _, ref := range slices.Sorted(maps.Keys(refs)) {
		name, isBranch := strings.CutPrefix(ref, "refs/heads/")
		switch commit := refs[ref]; {
		case commit == shot.Refs[ref] || commit == head:
		case ref == stashRef:
			if !hasStash(shot.Stashes, commit) {
				places = append(places, "the stash")
			}
		case isBranch:
			if checkedOut == nil {
				checkedOut = slices.Collect(maps.Values(git.worktrees()))
			}
			// The log of this work tree's HEAD leaves out what other agents commit in theirs.
			log := []string{"log", "--walk-reflogs", "--max-count=200", "--format=%H %gs"}
			if !slices.Contains(checkedOut, ref) && git.try("merge-base", commit, head) != commit &&
				strings.Contains(git.try(log...), commit+" commit") &&
				readHistory(git, shot, commit).isOwn(commit) {
				places = append(places, "the branch "+name)
			}
		}
	}
	return places
}
