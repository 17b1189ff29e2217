// Package datasets turns past audits of code into JSONL for fine-tuning, in
// TRL's conversational shapes.
//
// It streams, newest audit first, and keeps only a few digests per row. No row
// is written twice, the latest verdict on a submission is the one that counts,
// and a task's rows are never divided between training and validation. The same
// records always give the same bytes.
package datasets

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/store"
	"github.com/auditgate/auditgate/store/stats"
)

// Format is the kind of row to write.
type Format string

// The formats.
const (
	SFT    Format = "sft"    // goal to approved code
	Review Format = "review" // submission to verified review
	DPO    Format = "dpo"    // a task's rejected and approved attempts
	KTO    Format = "kto"    // goal and code, labelled with the verdict
)

// Options says what to export.
type Options struct {
	Format Format
	Filter store.Filter
	// Messages writes sft and review rows as one list, the shape that hosted trainers take.
	Messages bool
	// BackedBy, if set, keeps only the approvals that one of these stages took part in.
	BackedBy []audit.Stage
	// Proved keeps only the rejections that running the code proved.
	Proved bool
	// Validation is the share of tasks, from 0 to below 1, whose rows are held out.
	Validation float64
}

func (o Options) check() error {
	switch {
	case o.Format == "":
		return errors.New("export needs to know the kind of row\nuse --format sft, review, dpo or kto")
	case o.Format != SFT && o.Format != Review && o.Format != DPO && o.Format != KTO:
		return fmt.Errorf("there is no export format %q\nuse --format sft, review, dpo or kto", o.Format)
	case o.Messages && o.Format != SFT && o.Format != Review:
		return fmt.Errorf("%s rows cannot be one list of messages\nleave out --messages", o.Format)
	case o.Proved && o.Format == SFT:
		return errors.New("sft rows hold no rejection to prove\nleave out --proved, or use --backed-by")
	case !(o.Validation >= 0 && o.Validation < 1):
		return fmt.Errorf(
			"the validation share %v is not from 0 to below 1\nfor a tenth of the tasks, give 0.1",
			o.Validation,
		)
	}
	return nil
}

type digest [16]byte

// digestOf ignores line-end style and outer space, which make no new example.
func digestOf(parts ...string) digest {
	hash := sha256.New()
	for _, part := range parts {
		part = strings.TrimSpace(plainText(part))
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return digest(hash.Sum(nil))
}

type exporter struct {
	Options
	records           *store.Store
	train, validation *bufio.Writer
	// approved holds the latest verdict on each example seen so far.
	approved map[digest]bool
	// fixes holds the id of each task's next approval, and written the examples and pairs that have a row.
	fixes   map[digest]string
	written map[digest]bool
	lengths []int
	summary Summary
}

// Export writes the rows to train and, if some are held out, to validation.
func Export(ctx context.Context, records *store.Store, options Options, train, validation io.Writer) (Summary, error) {
	if err := options.check(); err != nil {
		return Summary{}, err
	}
	e := &exporter{
		Options: options, records: records,
		train: bufio.NewWriterSize(train, 64<<10), validation: bufio.NewWriterSize(validation, 64<<10),
		approved: map[digest]bool{}, fixes: map[digest]string{}, written: map[digest]bool{},
		summary: Summary{Format: options.Format, Skipped: map[Reason]int{}, split: options.Validation > 0},
	}
	err := records.Each(ctx, options.Filter, func(r *audit.Record) error {
		e.summary.Audits++
		skipped, err := e.export(ctx, r)
		if skipped != "" {
			e.summary.Skipped[skipped]++
		}
		return err
	})
	e.summary.Lengths = stats.SpreadOf(e.lengths)
	return e.summary, cmp.Or(err, e.train.Flush(), e.validation.Flush())
}

// export writes the audit's row, or says why it has none.
func (e *exporter) export(ctx context.Context, r *audit.Record) (Reason, error) {
	switch {
	case r.Status == audit.Incomplete:
		return Unfinished, nil
	case r.Category != audit.RecordCode || r.Mode == audit.ModeSpec:
		return NotCode, nil
	case e.Format == DPO:
		return e.exportPair(ctx, r)
	case e.Format != Review && !hasGoal(r):
		return NoGoal, nil
	}
	approved := r.Status == audit.Approved
	example := digestOf(codePrompt(r), r.SubmittedContent)
	switch {
	case e.isOverruled(r):
		return Overruled, nil
	case e.unwanted(r) != "":
		return e.unwanted(r), nil
	case e.written[example]:
		return Duplicate, nil
	}
	e.written[example] = true
	switch {
	case e.Format == Review && r.Suppressed+r.Omitted > 0:
		return PartlyShown, nil
	case e.Format == Review:
		return "", e.write(r, reviewRow(r))
	case e.Format == KTO:
		labelled := codeRow(r)
		labelled.Label, labelled.Proof = &approved, proofOf(r)
		return "", e.write(r, labelled)
	case approved:
		return "", e.write(r, codeRow(r))
	}
	return NotApproved, nil
}

// isOverruled reports whether the newest audit of this example gave the opposite verdict.
func (e *exporter) isOverruled(r *audit.Record) bool {
	example, approved := digestOf(codePrompt(r), r.SubmittedContent), r.Status == audit.Approved
	latest, seen := e.approved[example]
	if !seen {
		e.approved[example] = approved
	}
	return seen && latest != approved
}

// unwanted says why a verdict has too little behind it for this export, if it has.
func (e *exporter) unwanted(r *audit.Record) Reason {
	switch {
	case r.Status == audit.Approved && len(e.BackedBy) > 0 && !isBackedByAny(r, e.BackedBy...):
		return NotBacked
	case r.Status == audit.Rejected && e.Proved && *proofOf(r) == (proof{}):
		return NotProved
	}
	return ""
}

// exportPair sets a rejection against the next approval of the same task and file.
func (e *exporter) exportPair(ctx context.Context, r *audit.Record) (Reason, error) {
	if e.isOverruled(r) {
		return Overruled, nil
	}
	if reason := e.unwanted(r); reason != "" {
		return reason, nil
	}
	task := digestOf(r.Project, taskName(r), r.Path)
	if r.Status == audit.Approved {
		e.fixes[task] = r.ID
		return "", nil
	}
	id, fixed := e.fixes[task]
	if !fixed {
		return NotFixed, nil
	}
	fix, err := e.records.Get(ctx, id)
	if errors.Is(err, store.ErrNotFound) { // pruned meanwhile
		return NotFixed, nil
	} else if err != nil {
		return "", err
	}
	// Agents often state the goal on one attempt only.
	if !hasGoal(&fix) {
		fix.TaskGoal = r.TaskGoal
	} else if !hasGoal(r) {
		r.TaskGoal = fix.TaskGoal
	}
	pair := digestOf(codePrompt(r), fix.SubmittedContent, r.SubmittedContent)
	switch {
	case !hasGoal(r):
		return NoGoal, nil
	case digestOf(r.TaskGoal, r.StrictRules) != digestOf(fix.TaskGoal, fix.StrictRules):
		return OtherGoal, nil
	case digestOf(r.SubmittedContent) == digestOf(fix.SubmittedContent):
		return Overruled, nil
	case e.written[pair]:
		return Duplicate, nil
	}
	e.written[pair] = true
	return "", e.write(&fix, pairRow(&fix, r))
}

func (e *exporter) write(from *audit.Record, example row) error {
	length := example.length()
	e.lengths = append(e.lengths, length)
	e.summary.count(example.Label, length)
	if from.Status == audit.Approved && !isBackedByAny(from, audit.StageRun, audit.StageTests, audit.StageReview) {
		e.summary.Unbacked++
	}
	if e.Messages { // hosted trainers may refuse a key that they do not know
		example = row{Messages: append(example.Prompt, example.Completion...)}
	}
	to := e.train
	if e.heldOut(from) {
		to = e.validation
		e.summary.Validation++
	}
	return report.JSON(to, example)
}

// heldOut depends on the task alone, so a task stays on its side as records grow.
func (e *exporter) heldOut(r *audit.Record) bool {
	task := digestOf(r.Project, taskName(r))
	return float64(binary.BigEndian.Uint32(task[:])) < e.Validation*(1<<32)
}

// taskName also names the audits whose attempts were not counted.
func taskName(r *audit.Record) string { return cmp.Or(r.Name, r.Path, r.TaskGoal) }

func hasGoal(r *audit.Record) bool { return strings.TrimSpace(r.TaskGoal) != "" }
