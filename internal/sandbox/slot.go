package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/gofrs/flock"
)

// cacheLife is how long a cache is kept after its last use.
const cacheLife = 7 * 24 * time.Hour

// slot is a numbered scratch folder, held by a lock. The same few names are used
// again and again, because compilers cache by path, and so a crash leaves no litter.
type slot struct {
	base, dir string
	files     *os.Root
	lock      *flock.Flock
}

func takeSlot() (*slot, error) {
	base, err := baseFolder()
	if err != nil {
		return nil, err
	}
	for number := 0; ; number++ {
		s := &slot{base: base, dir: filepath.Join(base, strconv.Itoa(number))}
		s.lock = flock.New(s.dir + ".lock")
		locked, err := s.lock.TryLock()
		if err != nil {
			return nil, fmt.Errorf("cannot make a scratch folder: %w", err)
		}
		if !locked {
			continue
		}
		if removeAll(s.dir) != nil {
			_ = s.lock.Unlock()
			continue
		}
		if err = os.Mkdir(s.dir, 0o700); err == nil {
			s.files, err = os.OpenRoot(s.dir)
		}
		if err != nil {
			return nil, errors.Join(fmt.Errorf("cannot make a scratch folder: %w", err), s.lock.Unlock())
		}
		return s, nil
	}
}

func (s *slot) release() error {
	if !s.lock.Locked() {
		return nil
	}
	return errors.Join(s.files.Close(), removeAll(s.dir), s.lock.Unlock())
}

// baseFolder returns the user's own folder for boxes and caches. It is not
// below the home folder, where tools would look upward into files that they cannot read.
func baseFolder() (string, error) {
	temp, err := filepath.EvalSymlinks(os.TempDir())
	if err != nil {
		return "", fmt.Errorf("cannot make a scratch folder: %w; set TMPDIR to a writable folder", err)
	}
	base := filepath.Join(temp, "auditgate-"+strconv.Itoa(os.Geteuid()))
	_ = os.Mkdir(base, 0o700) // the next lines judge what is there
	if info, err := os.Lstat(base); err != nil || !info.IsDir() || !isPrivate(info) {
		return "", fmt.Errorf("%s is not a folder that is yours alone; remove it, or set TMPDIR to another", base)
	}
	return base, os.MkdirAll(filepath.Join(base, "stage"), 0o700)
}

// removeAll also removes the folders that a program has made read-only.
func removeAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}

// cacheFolder clears out the caches that have fallen out of use whenever it makes a new one.
func cacheFolder(base, name string) (string, error) {
	caches := filepath.Join(base, "cache")
	folder := filepath.Join(caches, name)
	if os.Chtimes(folder, time.Time{}, time.Now()) == nil {
		return folder, nil
	}
	entries, _ := os.ReadDir(caches)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > cacheLife {
			_ = removeAll(filepath.Join(caches, entry.Name())) // it is tried again next time
		}
	}
	return folder, os.MkdirAll(folder, 0o700)
}
