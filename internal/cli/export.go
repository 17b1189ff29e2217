package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/auditgate/auditgate/datasets"
	"github.com/auditgate/auditgate/store"
)

func (a *app) exportCommand() *cobra.Command {
	var options datasets.Options
	var format, output string
	command := &cobra.Command{
		Use:   "export --format sft|review|dpo|kto",
		Short: "Write past audits as JSONL training data",
		Long: "Write past audits as JSONL in TRL's conversational shapes. " +
			"Counts and lengths go to standard error.\n\n" +
			"  sft     a goal, and the code that was approved for it\n" +
			"  review  a submission, and its verified review\n" +
			"  dpo     a goal, with a task's approved and rejected attempts\n" +
			"  kto     a goal and its code, labelled with the verdict",
		Example: "  auditgate export --format dpo --since 30d --validation 0.1 -o pairs.jsonl",
		Args:    cobra.NoArgs,
	}
	command.Flags().StringVar(&format, "format", "", "the `kind` of row: sft, review, dpo or kto")
	command.Flags().StringVarP(&output, "output", "o", "-", "the `file` to write; - is standard output")
	command.Flags().Float64Var(&options.Validation, "validation", 0,
		"hold out this `share` of the tasks, in NAME.validation.jsonl beside the output")
	command.Flags().BoolVar(&options.Messages, "messages", false, "write sft or review rows as one list of messages")
	command.Flags().Var(parsedFlag(func(names string) error {
		for name := range strings.SplitSeq(names, ",") {
			stage, err := stageNamed(name)
			if err != nil {
				return err
			}
			options.BackedBy = append(options.BackedBy, stage)
		}
		return nil
	}), "backed-by", "keep only approvals that one of these `stages` checked, such as run,tests,review")
	command.Flags().BoolVar(&options.Proved, "proved", false, "keep only rejections that running the code proved")
	a.filterFlags(command, &options.Filter)
	command.RunE = func(command *cobra.Command, _ []string) error {
		options.Format = datasets.Format(strings.ToLower(format))
		if options.Validation != 0 && output == "-" {
			return errors.New("--validation writes two files\nname the first with -o")
		}
		return a.withRecords(command.Context(), func(records *store.Store) (err error) {
			var summary datasets.Summary
			if output == "-" {
				summary, err = datasets.Export(command.Context(), records, options, a.Stdout, io.Discard)
			} else {
				summary, err = datasets.ExportFile(command.Context(), records, options, output)
			}
			if err == nil {
				fmt.Fprint(a.Stderr, summary.Text())
			}
			return err
		})
	}
	return command
}
