package engine

import (
	"math"
	"strings"

	"github.com/auditgate/auditgate/internal/secrets"
)

// The notes that tell the reader that a value is not the stored one.
const (
	MaskedNote  = "Text that looks like a secret is shown as MASKEDxxx."
	DerivedNote = "The statement reads a column of credentials, so what may come from it is masked too. " +
		"To see the rest, leave that column and * out."
)

// ErrWithheld takes the place of the database's own complaint about a value, which may quote it.
var ErrWithheld = &Refusal{
	Reason:  Failed,
	Message: "a value did not suit the statement; the message is withheld, since it reads a column of credentials",
}

const (
	// shortestSecret spares short cells, which are most, the search.
	shortestSecret = 10
	// largestCount is where a number begins to be a code rather than a count or a length.
	largestCount = 99_999
)

// HoldsCredentials reports whether a column's name says so.
func HoldsCredentials(column string) bool { return secrets.NamesCredential(column) }

// Conceal hides a value that is, or may be made from, a credential. It reports whether there was anything to hide.
func Conceal(value *Value) bool {
	if value.Text == "" || value.Kind == Bool || value.IsNumber() && math.Abs(value.Float()) <= largestCount {
		return false
	}
	*value = Value{Kind: Text, Text: "MASKEDxxx"}
	return true
}

// Mask hides the secrets in any column's cell, and reports whether there were some.
func Mask(value *Value) bool {
	stored := value.Text
	if value.Kind != Text || len(stored) < shortestSecret {
		return false
	}
	value.Text = secrets.Hide(stored)
	return value.Text != stored
}

// MaskDefault returns a column's default with a literal credential hidden.
func MaskDefault(column Column) string {
	literal, isText := strings.CutPrefix(column.Default, "'")
	if end := strings.LastIndexByte(literal, '\''); isText && end > 0 && HoldsCredentials(column.Name) {
		return "'MASKEDxxx" + literal[end:]
	}
	return secrets.Hide(column.Default)
}
