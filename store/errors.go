package store

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"

	"github.com/mattn/go-sqlite3"
)

// The ways in which Get can fail to name one audit.
var (
	ErrNotFound  = errors.New("no audit has the id")
	ErrAmbiguous = errors.New("several audits match the id")
)

var (
	errNewer   = errors.New("the database was written by a newer auditgate")
	errForeign = errors.New("the database was not written by auditgate")
	errDamaged = errors.New("a record cannot be read")
)

// explain names what failed and where, and adds the remedy for a known cause.
func (s *Store) explain(action string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot %s the records in %s: %w%s", action, s.home, err, remedy(err))
}

func remedy(err error) string {
	var sqlite sqlite3.Error
	errors.As(err, &sqlite)
	code := sqlite.Code
	switch {
	case errors.Is(err, errNewer):
		return "\nupgrade auditgate, or set AUDITGATE_HOME to another folder"
	case errors.Is(err, errForeign):
		return "\nmove " + databaseName + " away, or set AUDITGATE_HOME to another folder"
	case code == sqlite3.ErrCorrupt, code == sqlite3.ErrNotADB, errors.Is(err, errDamaged):
		return "\n" + databaseName + " is damaged: restore it from a backup, or stop auditgate and move it away " +
			"with its -wal and -shm files, and the history is rebuilt from " + logsName
	case code == sqlite3.ErrFull, code == sqlite3.ErrIoErr,
		errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT), errors.Is(err, syscall.EFBIG):
		return "\nthe disk is full or failing: free some space, or set AUDITGATE_HOME to a folder on another disk"
	case code == sqlite3.ErrBusy:
		return "\nanother program is holding " + databaseName + ": close it and try again"
	case code == sqlite3.ErrReadonly, code == sqlite3.ErrCantOpen, code == sqlite3.ErrPerm,
		errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS), errors.Is(err, syscall.ENOTDIR):
		return "\nmake it a folder that you can write to, or set AUDITGATE_HOME to one"
	}
	return ""
}
