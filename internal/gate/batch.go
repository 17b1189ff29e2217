package gate

import (
	"context"
	"errors"
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/project"
)

// Input is one of several texts to audit. It is read when its turn comes.
type Input struct {
	Path string
	Read func() ([]byte, error)
	// Skipped says why a place that may hold source, such as a link, is named and not read.
	Skipped string
	// listed marks a file that was found in a folder, and not named by the user.
	listed bool
	// inProject says that Path leads to the file from the project's root.
	inProject bool
}

const (
	// recordBatch is how many records share a transaction, at most.
	recordBatch = 16
	// lookAhead is how far the workers may run ahead of one slow input.
	lookAhead = 128
	// With a model, workers mostly wait, and the client bounds what it is sent.
	modelWorkers = 16
)

// AuditAll audits the inputs side by side on the same terms, and emits their
// results in order, each once it is recorded. An empty input is passed over, and
// one that cannot be read is INCOMPLETE. Under a task, all are one attempt.
func (g *Gate) AuditAll(ctx context.Context, terms Request, inputs []Input, emit func(audit.Result) error) error {
	var branch string
	if terms.Disk != nil {
		inputs, branch = foldExcluded(terms.Disk.Project.Policy, inputs), branchOf(terms.Disk.Project)
	}
	group, ctx := parallel.WithContext(ctx)
	workers := parallel.Cores()
	if g.model != nil {
		workers = max(workers, modelWorkers)
	}
	judged, paths := make([]chan *audit.Record, len(inputs)), make([]string, len(inputs))
	for i, input := range inputs {
		judged[i], paths[i] = make(chan *audit.Record, 1), input.Path
	}
	visit := func(place int, judge func(int)) { judge(place) }
	if terms.Disk != nil && g.model == nil { // with a model, the user waits for each verdict in turn
		visit = terms.Disk.Project.NewSweep(paths).Visit
	}
	work := make(chan int, len(inputs))
	for place := range min(lookAhead, len(inputs)) {
		work <- place
	}
	for range workers {
		group.Go(func() (err error) {
			judge := func(place int) {
				var record *audit.Record
				if err != nil {
					return
				} else if record, err = g.judgeInput(ctx, terms, inputs[place]); err == nil {
					judged[place] <- record
				}
			}
			for place := range work {
				if visit(place, judge); err != nil {
					break
				}
			}
			return err
		})
	}
	group.Go(func() error {
		defer close(work)
		var batch []audit.Record
		for place := range inputs {
			select {
			case record := <-judged[place]:
				if record != nil {
					record.Branch = branch
					batch = append(batch, *record)
				}
			case <-ctx.Done():
				return ctx.Err()
			}
			if place+lookAhead < len(inputs) {
				work <- place + lookAhead
			}
			// The last batches are short, since nothing else is left to do while the very last is written.
			if terms.Task.Name == "" && (len(batch) >= min(recordBatch, 2*(len(inputs)-place)) || g.model != nil) {
				if err := g.publish(ctx, batch, emit); err != nil {
					return err
				}
				batch = batch[:0]
			}
		}
		return g.publish(ctx, batch, emit)
	})
	return group.Wait()
}

// judgeInput returns nil for an empty input.
func (g *Gate) judgeInput(ctx context.Context, request Request, input Input) (*audit.Record, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if input.Skipped != "" {
		return new(unread(input.Path, request.Task, audit.Gap{Path: input.Path, Reason: input.Skipped})), nil
	}
	saved := savedAs(request.Disk, input)
	content, err := saved.Raw()
	if saved == nil || err != nil {
		var read []byte
		if read, err = input.Read(); err != nil {
			return new(unchecked(input.Path, request.Task, err)), nil
		}
		content, saved = string(read), nil
	}
	request.Path, request.Content = input.Path, content
	change := g.Submit(ctx, request)
	// The inputs that are just as the disk has them share what is learnt of the project.
	if saved != nil && change.Submitted().Mirror(saved) {
		change.After = project.NewChange(request.Disk, change.Terms, project.Added(saved)).After
	}
	record, err := g.judge(ctx, change)
	if errors.Is(err, ErrEmpty) {
		return nil, nil
	}
	if _, ok := errors.AsType[inputError](err); ok {
		return new(unchecked(input.Path, request.Task, err)), nil
	}
	return &record, err
}

// savedAs returns the project's file that an input is, or nil.
func savedAs(disk *project.Tree, input Input) *project.File {
	if disk == nil || !input.inProject {
		return nil
	}
	if !input.listed {
		if _, known := slices.BinarySearch(disk.Paths(), input.Path); !known {
			return nil
		}
	}
	return disk.File(input.Path)
}

func (g *Gate) publish(ctx context.Context, records []audit.Record, emit func(audit.Result) error) error {
	if err := g.conclude(ctx, records); err != nil {
		return err
	}
	for _, record := range records {
		if err := emit(record.Result); err != nil {
			return err
		}
	}
	return nil
}
