package cli

import (
	"fmt"
	"io"
	"time"

	"github.com/schollz/progressbar/v3"
)

// scanProgress shows the steps that run side by side: as one bar on a terminal,
// and elsewhere as a line for each that ends.
type scanProgress struct {
	out   io.Writer
	bar   *progressbar.ProgressBar
	steps []stepProgress
}

type stepProgress struct {
	name        string
	done, total int
}

func newScanProgress(out io.Writer) *scanProgress {
	progress := &scanProgress{out: out}
	if isTerminal(out) {
		progress.bar = progressbar.NewOptions(100,
			progressbar.OptionSetWriter(out),
			progressbar.OptionSetWidth(20),
			progressbar.OptionThrottle(80*time.Millisecond),
			progressbar.OptionSetPredictTime(false),
			progressbar.OptionShowDescriptionAtLineEnd(),
		)
	}
	return progress
}

func (p *scanProgress) update(name string, done, total int) {
	if p.bar == nil {
		if done == total {
			fmt.Fprintf(p.out, "scan: %s done\n", name)
		}
		return
	}
	at := 0
	for at < len(p.steps) && p.steps[at].name != name {
		at++
	}
	if at == len(p.steps) {
		p.steps = append(p.steps, stepProgress{})
	}
	p.steps[at] = stepProgress{name, done, total}
	description, percent := "", 0
	for _, step := range p.steps {
		percent += 99 * step.done / step.total
		if step.done < step.total {
			description += fmt.Sprintf("%s %d/%d ", step.name, step.done, step.total)
		}
	}
	p.bar.Describe(description)
	_ = p.bar.Set(percent / len(p.steps)) // progress that cannot be shown stops nothing
}

func (p *scanProgress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
