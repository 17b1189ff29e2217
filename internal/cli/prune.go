package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/store"
)

func (a *app) pruneCommand() *cobra.Command {
	var olderThan string
	var dryRun bool
	command := &cobra.Command{
		Use:     "prune --older-than AGE",
		Short:   "Delete old audits and caches, of every project",
		Example: "  auditgate prune --older-than 30d",
		Args:    cobra.NoArgs,
	}
	asJSON := jsonFlag(command)
	command.Flags().StringVar(&olderThan, "older-than", "", "an `age` such as 30d, 2w, 1y or 12h")
	command.Flags().BoolVar(&dryRun, "dry-run", false, "count, and delete nothing")
	command.RunE = func(command *cobra.Command, _ []string) error {
		before, err := pruneCutoff(olderThan)
		if err != nil {
			return fmt.Errorf("--older-than: %w", err)
		}
		return a.withRecords(command.Context(), func(records *store.Store) error {
			prune, verb := records.Prune, "removed"
			if dryRun {
				prune, verb = records.Prunable, "would remove"
			}
			pruned, err := prune(command.Context(), before)
			if err != nil {
				return err
			}
			files, err := pruneCaches(records.Home(), before, dryRun)
			switch {
			case err != nil:
				return err
			case *asJSON:
				return report.JSON(a.Stdout, struct {
					store.Pruned
					Files int `json:"cached_files"`
				}{pruned, files})
			}
			_, err = fmt.Fprintf(a.Stdout, "%s %s and %s from before %s\n", verb, report.Count(pruned.Audits, "audit"),
				report.Count(pruned.Reviews, "cached review"), before.Format(time.DateTime))
			if err == nil && files > 0 {
				_, err = fmt.Fprintf(a.Stdout, "%s %s\n", verb, report.Count(files, "cached file"))
			}
			return err
		})
	}
	return command
}

// pruneCaches counts, and unless dryRun removes, the old files that only save time. OSV's advisories are not among
// them: an offline scan has no others.
func pruneCaches(home string, before time.Time, dryRun bool) (count int, err error) {
	visit := func(file string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil {
			info, err = entry.Info()
		}
		if err == nil && info.Mode().IsRegular() && info.ModTime().Before(before) {
			if count++; !dryRun {
				err = os.Remove(file)
			}
		}
		if errors.Is(err, fs.ErrNotExist) { // nothing was cached, or another process has tidied
			return nil
		}
		return err
	}
	for _, folder := range []string{"cache", "test_results"} {
		err = errors.Join(err, filepath.WalkDir(filepath.Join(home, folder), visit))
	}
	return count, err
}

// pruneCutoff refuses 6m, since whoever meant months would lose every record.
func pruneCutoff(text string) (time.Time, error) {
	if number, found := strings.CutSuffix(strings.ToLower(text), "m"); found {
		if count, _ := strconv.Atoi(number); count > 0 && count <= 24 {
			return time.Time{}, fmt.Errorf("%s could be minutes or months; write %dmin or %dd", text, count, 30*count)
		}
	}
	age, err := store.ParseAge(text)
	return time.Now().Add(-age), err
}
