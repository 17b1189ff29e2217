// Package report renders results for agents, people and other programs.
// Whatever a submission or a model wrote stays text in each of them.
package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
)

// Writer renders results one by one. The output is whole only after Close.
type Writer interface {
	Write(audit.Result) error
	Close() error
}

// New returns a writer of text, json or sarif. Only SARIF calls rules.
func New(format string, w io.Writer, rules func() []audit.RuleInfo) (Writer, error) {
	switch strings.ToLower(format) {
	case "text":
		return &textWriter{out: w}, nil
	case "json":
		return jsonWriter{w}, nil
	case "sarif":
		return newSARIFWriter(w, rules()), nil
	}
	return nil, fmt.Errorf("unknown format %q; use text, json or sarif", format)
}

// JSON writes a value as one line.
func JSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

type jsonWriter struct{ out io.Writer }

func (j jsonWriter) Write(result audit.Result) error { return JSON(j.out, result) }

func (jsonWriter) Close() error { return nil }

// Count is a number with its noun: "1 finding", "2 findings".
func Count(number int, noun string) string {
	if number != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", number, noun)
}

// Place is where a finding stands, in the form that editors jump to.
func Place(finding audit.Finding) string {
	return cmp.Or(audit.PlaceName(OneLine(finding.Path), finding.Line), "submission")
}
