package engine

import (
	"fmt"
	"slices"
	"strings"
)

// The row limits of a query.
const (
	DefaultRows = 100  // for a statement with no LIMIT of its own
	MaxRows     = 1000 // whatever it asks for
)

// MaxRowBytes bounds what is read into memory for one row, before it is cut.
const MaxRowBytes = 64 << 20

// RowLimit is how many rows a statement gets.
func RowLimit(hasOwnLimit bool) int {
	if hasOwnLimit {
		return MaxRows
	}
	return DefaultRows
}

// A Result is a query's answer, masked and cut to its limits as it is collected.
type Result struct {
	Columns   []string `json:"columns"`
	Rows      []Row    `json:"rows"`
	RowCount  int      `json:"row_count"`
	Bytes     int      `json:"bytes"`
	Truncated bool     `json:"truncated"`
	// Notes say what was cut or masked, and warn about the connection.
	Notes []string `json:"notes,omitempty"`

	// MayDerive, if set, reports whether a cell may be made from a credential.
	MayDerive func(column int, value Value) bool `json:"-"`

	maxRows, maxBytes int
	named             []bool
	cutCell           bool
}

// NewResult starts an empty result.
func NewResult(columns []string, maxRows, maxBytes int) *Result {
	r := &Result{Columns: columns, Rows: []Row{}, maxRows: maxRows, maxBytes: maxBytes}
	for _, column := range columns {
		r.named = append(r.named, HoldsCredentials(column))
	}
	return r
}

// Add takes the next row, and reports false once the result is full.
func (r *Result) Add(row Row) bool {
	if r.RowCount == r.maxRows {
		r.truncate("Only the first %d rows are shown. Aggregate, filter, or page with LIMIT (%d at most) and OFFSET.",
			r.maxRows, MaxRows)
		return false
	}
	r.mask(row)
	size := rowBytes(row)
	if size > r.maxBytes/2 {
		size = r.cutCells(row)
	}
	if r.Bytes+size > r.maxBytes {
		r.truncate("Only %d rows fit in %d KiB. Select fewer or shorter columns.", r.RowCount, r.maxBytes>>10)
		return false
	}
	r.Rows = append(r.Rows, row)
	r.RowCount++
	r.Bytes += size
	return true
}

// mask comes before cutCells, since half of a secret would not be recognised.
// It drops unread only what lies far beyond any cut.
func (r *Result) mask(row Row) {
	const longestSecret = 16 << 10
	for i := range row {
		mayDerive := r.MayDerive != nil && r.MayDerive(i, row[i])
		if len(row[i].Text) > r.maxBytes/2+longestSecret {
			row[i].Text = row[i].Text[:r.maxBytes/2+longestSecret]
		}
		switch {
		case r.named[i] && Conceal(&row[i]):
			r.noteOnce(MaskedNote)
		case mayDerive && Conceal(&row[i]):
			r.noteOnce(DerivedNote)
		case Mask(&row[i]):
			r.noteOnce(MaskedNote)
		}
	}
}

func (r *Result) noteOnce(note string) {
	if !slices.Contains(r.Notes, note) {
		r.Notes = append(r.Notes, note)
	}
}

// cutCells shortens an oversized row's long cells, so that the caller sees
// something of it, and returns its new size.
func (r *Result) cutCells(row Row) int {
	keep := r.maxBytes / 2 / max(len(row), 4)
	for i, value := range row {
		if len(value.Text) <= keep {
			continue
		}
		// The concatenation copies, which lets the long original go.
		row[i] = Value{Kind: Text, Text: strings.ToValidUTF8(value.Text[:keep], "") + "…"}
		if !r.cutCell {
			r.cutCell = true
			r.truncate("Cells ending in … were cut to %d bytes. Read the rest with substr.", keep)
		}
	}
	return rowBytes(row)
}

func (r *Result) truncate(format string, args ...any) {
	r.Truncated = true
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

// rowBytes counts an empty cell as one byte, so that a wide row of NULLs is not free.
func rowBytes(row Row) int {
	size := 0
	for _, value := range row {
		size += max(len(value.Text), 1)
	}
	return size
}
