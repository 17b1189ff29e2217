package database

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/auditgate/auditgate/internal/database/engine"
	"github.com/auditgate/auditgate/internal/database/postgres"
	"github.com/auditgate/auditgate/internal/database/sqlite"
)

const addressForms = "set DATABASE_URL or --url to " +
	"postgres://USER:PASSWORD@HOST/DATABASE, sqlite:///PATH or a file's name"

// openEngine quotes no address that it did not understand, for it may hold a password.
func openEngine(address, dir string) (engine.Engine, error) {
	address = strings.TrimSpace(address)
	scheme, rest, isURL := strings.Cut(address, "://")
	scheme, _, _ = strings.Cut(strings.ToLower(scheme), "+")
	switch {
	case address == "":
		return nil, errors.New("no database is set\n" + addressForms)
	case isURL && (scheme == "postgres" || scheme == "postgresql"):
		return postgres.New("postgres://" + rest)
	case isURL && (scheme == "sqlite" || scheme == "sqlite3"):
		return openFile(filePath(strings.TrimPrefix(rest, "/")), dir)
	case strings.HasPrefix(address, "file:"):
		return openFile(filePath(address), dir)
	case hasKeywords(address):
		return postgres.New(address)
	case isURL:
		return nil, errors.New("the address is neither PostgreSQL's nor SQLite's\n" + addressForms)
	}
	return openFile(address, dir)
}

// filePath drops a URL's options, so that none can loosen how the file is opened.
func filePath(path string) string {
	path, _, _ = strings.Cut(strings.TrimPrefix(path, "file:"), "?")
	if decoded, err := url.PathUnescape(path); err == nil {
		return decoded
	}
	return path
}

// hasKeywords recognises libpq's "host=... dbname=..." form.
func hasKeywords(address string) bool {
	for _, keyword := range []string{"host", "dbname", "password", "service"} {
		if strings.Contains(" "+address, " "+keyword+"=") {
			return true
		}
	}
	return false
}

func openFile(path, dir string) (engine.Engine, error) {
	if path == "" || path == ":memory:" {
		return nil, errors.New("an in-memory database has nothing to read\n" + addressForms)
	}
	mistyped := strings.Contains(path, "@") && strings.Contains(path[len(filepath.VolumeName(path)):], ":") ||
		strings.Contains(strings.ToLower(path), "password=")
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, fmt.Errorf("finding the database file: %w", err)
	}
	if _, err := os.Stat(path); err != nil && mistyped {
		return nil, errors.New("the address is neither a URL nor a file's name\n" + addressForms)
	}
	return sqlite.New(path), nil
}
