package datasets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/auditgate/auditgate/store"
)

// validationPath names the file of held-out rows: data.jsonl gives data.validation.jsonl.
func validationPath(path string) string {
	extension := filepath.Ext(path)
	return strings.TrimSuffix(path, extension) + ".validation" + extension
}

// ExportFile exports to path, and held-out rows to a file beside it. The
// files are private to the user, and a failed or empty export leaves earlier ones as they were.
func ExportFile(ctx context.Context, records *store.Store, options Options, path string) (summary Summary, err error) {
	err = replaceFile(path, func(train io.Writer) error {
		export := func(validation io.Writer) (err error) {
			if summary, err = Export(ctx, records, options, train, validation); err != nil {
				return err
			}
			if options.Validation > 0 && summary.Validation == 0 {
				err = refuseToEmpty(validationPath(path))
			}
			if summary.Rows == summary.Validation {
				err = cmp.Or(refuseToEmpty(path), err)
			}
			return err
		}
		if options.Validation == 0 {
			return export(io.Discard)
		}
		return replaceFile(validationPath(path), export)
	})
	return summary, err
}

func refuseToEmpty(path string) error {
	if info, err := os.Stat(path); err != nil || info.Size() == 0 {
		return nil //nolint:nilerr // there is nothing to lose
	}
	return fmt.Errorf("no row would go to %s, so nothing was changed\nwiden the filters, or remove that file", path)
}

func replaceFile(path string, fill func(io.Writer) error) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file\nname a file, or leave out -o and redirect standard output", path)
	}
	draft, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write %s: %w\nname a file in a folder that you can write to", path, pathErr.Err)
	}
	defer os.Remove(draft.Name())
	if err := cmp.Or(fill(draft), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
