package engine

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// A Reason says why a statement gave no rows.
type Reason string

// The first three are the guard's; Failed is the database's own complaint
// about an admitted statement, such as an unknown column.
const (
	Unparsable Reason = "unparsable"
	Forbidden  Reason = "forbidden"
	Unsafe     Reason = "unsafe"
	Failed     Reason = "failed"
)

// A Refusal is an error for which the statement is at fault.
type Refusal struct {
	Reason  Reason `json:"reason"`
	Message string `json:"message"`
}

func (r *Refusal) Error() string {
	if r.Reason == Failed {
		return "the query failed: " + r.Message
	}
	return fmt.Sprintf("refused (%s): %s", r.Reason, r.Message)
}

// Refuse returns a *Refusal.
func Refuse(reason Reason, format string, args ...any) error {
	return &Refusal{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// RefuseCommand refuses a statement that is not a query.
func RefuseCommand(command string) error {
	return Refuse(Forbidden, "%s is not a query; only SELECT, VALUES and read-only WITH are run", command)
}

// RefuseFunction refuses a call to a function that is on no allow-list.
func RefuseFunction(name string) error {
	const refusal = "%q is not a built-in function known to be free of side effects; write the query without it"
	return Refuse(Unsafe, refusal, name)
}

// CheckCount refuses any number of statements but one.
func CheckCount(statements int) error {
	switch statements {
	case 0:
		return Refuse(Unparsable, "there is no statement; send one SELECT")
	case 1:
		return nil
	}
	return Refuse(Forbidden, "there are %d statements; send one at a time", statements)
}

// MaxStatementBytes bounds a statement's text.
const MaxStatementBytes = 64 << 10

// CheckText refuses text that a parser written in C would read differently
// from Go, or would take long over.
func CheckText(sql string) error {
	switch {
	case len(sql) > MaxStatementBytes:
		return Refuse(Unparsable, "the statement is longer than %d KiB; shorten it", MaxStatementBytes>>10)
	case strings.ContainsRune(sql, 0) || !utf8.ValidString(sql):
		return Refuse(Unparsable, "the statement holds a NUL byte or is not UTF-8; send it as UTF-8 text")
	}
	return nil
}

// ErrTimeout means that a statement was stopped, or never got its lock.
var ErrTimeout = errors.New("stopped at the time limit")

// ErrExists means that Create found a database in its way.
var ErrExists = errors.New("the database already exists")
