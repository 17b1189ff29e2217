package osv

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/natefinch/atomic"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/project/deps"
)

// An index has one line for each advisory and package: the name, a tab, and the
// advisory as JSON. A lookup decodes only the lines of the names it wants. A
// line with no name stands for a record that could not be read.

const maxRecordBytes = 16 << 20

// record is the part of OSV's schema that matching needs.
type record struct {
	ID        string
	Aliases   []string
	Summary   string
	Details   string
	Withdrawn string
	Severity  []rating
	Database  struct{ Severity label } `json:"database_specific"`
	Affected  []struct {
		Package  struct{ Ecosystem, Name string }
		Severity []rating
		Ranges   []versionRange
		Versions []string
		Database struct{ Informational label } `json:"database_specific"`
	}
}

// label is text in a field whose type each database chooses for itself.
type label string

func (l *label) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(l))
	}
	return nil
}

type advisory struct {
	ID       string         `json:"id"`
	Aliases  []string       `json:"aliases,omitempty"`
	Summary  string         `json:"summary,omitempty"`
	Severity audit.Severity `json:"severity,omitempty"`
	Ranges   []versionRange `json:"ranges,omitempty"`
	Versions []string       `json:"versions,omitempty"`
}

func writeIndex(ctx context.Context, archive io.ReaderAt, size int64, ecosystem deps.Ecosystem, index string) error {
	export, err := zip.NewReader(archive, size)
	if err != nil {
		return err
	}
	if len(export.File) == 0 {
		return errors.New("it is empty")
	}
	lines, sink := io.Pipe()
	defer lines.Close()
	go func() { sink.CloseWithError(convertAll(ctx, export.File, ecosystem, sink)) }()
	return atomic.WriteFile(index, lines)
}

func convertAll(ctx context.Context, files []*zip.File, ecosystem deps.Ecosystem, sink io.Writer) error {
	buffered := bufio.NewWriterSize(sink, 1<<16)
	var writing sync.Mutex
	group, ctx := parallel.WithContext(ctx)
	workers := parallel.Cores()
	for worker := range workers {
		group.Go(func() error {
			var content bytes.Buffer
			for i := worker; i < len(files) && ctx.Err() == nil; i += workers {
				if !strings.HasSuffix(files[i].Name, ".json") {
					continue
				}
				lines, err := convert(files[i], ecosystem, &content)
				if err != nil {
					lines = []byte("\t\n")
				}
				writing.Lock()
				_, err = buffered.Write(lines)
				writing.Unlock()
				if err != nil {
					return err
				}
			}
			return ctx.Err()
		})
	}
	return errors.Join(group.Wait(), buffered.Flush())
}

func convert(file *zip.File, ecosystem deps.Ecosystem, content *bytes.Buffer) ([]byte, error) {
	reader, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	content.Reset()
	if _, err := content.ReadFrom(io.LimitReader(reader, maxRecordBytes)); err != nil {
		return nil, err
	}
	var source record
	if err := json.Unmarshal(content.Bytes(), &source); err != nil || source.Withdrawn != "" {
		return nil, err
	}
	var lines []byte
	for _, affected := range source.Affected {
		if affected.Package.Ecosystem != string(ecosystem) || strings.ContainsAny(affected.Package.Name, "\t\n") {
			continue
		}
		severity := severityOf(source.ID, append(affected.Severity, source.Severity...),
			string(source.Database.Severity))
		if affected.Database.Informational != "" { // RustSec's "unmaintained" and the like
			severity = cmp.Or(severity, audit.Low)
		}
		kept := advisory{source.ID, source.Aliases, source.headline(), severity, affected.Ranges, affected.Versions}
		encoded, err := json.Marshal(kept)
		if err != nil {
			return nil, err
		}
		lines = fmt.Appendf(lines, "%s\t%s\n", ecosystem.Normal(affected.Package.Name), encoded)
	}
	return lines, nil
}

func (r *record) headline() string {
	text, _, _ := strings.Cut(strings.TrimSpace(cmp.Or(r.Summary, r.Details)), "\n")
	return fmt.Sprintf("%.200s", text)
}

func readIndex(
	index string, wanted map[string][]*deps.Dependency,
) (found map[string][]advisory, unreadable int, err error) {
	file, err := os.Open(index)
	if err != nil {
		return nil, 0, err
	}
	defer file.Close()
	found = map[string][]advisory{}
	lines := bufio.NewScanner(file)
	lines.Buffer(make([]byte, 1<<16), 2*maxRecordBytes)
	for lines.Scan() {
		name, encoded, ok := bytes.Cut(lines.Bytes(), []byte("\t"))
		var entry advisory
		switch {
		case ok && len(name) == 0:
			unreadable++
		case ok && wanted[string(name)] == nil:
		case json.Unmarshal(encoded, &entry) != nil:
			return nil, 0, errors.New("the cached export is damaged")
		default:
			found[string(name)] = append(found[string(name)], entry)
		}
	}
	return found, unreadable, lines.Err()
}
