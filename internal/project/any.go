package project

import (
	"hash/fnv"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/auditgate/auditgate/internal/parallel"
)

// Any reports whether the bytes of one of the named files pass a test, which kind names. It keeps on disk
// which files failed, and reads those again only once their size or time has changed.
func (t *Tree) Any(kind string, names []string, passes func(name, raw string) bool) bool {
	const worthStoring = 8
	var stored string
	var known []uint64
	if len(names) >= worthStoring {
		stored = t.Project.storedAt(kind, t.Project.Dir())
	}
	if stored != "" && !readStored(stored, &known) {
		known = nil
	}
	overlaid, failed := t.Overlaid(), make([]uint64, len(names))
	var passed, learnt atomic.Bool
	parallel.Each(names, func(i int, name string) {
		if passed.Load() {
			return
		}
		var stamp uint64
		if _, differs := slices.BinarySearch(overlaid, name); stored != "" && !differs {
			stamp = stampOf(filepath.Join(t.Project.Dir(), name))
		}
		if _, failedBefore := slices.BinarySearch(known, stamp); failedBefore && stamp != 0 {
			failed[i] = stamp
		} else if raw, err := t.File(name).Raw(); passes(name, raw) {
			passed.Store(true)
		} else if err == nil && stamp != 0 {
			failed[i] = stamp
			learnt.Store(true)
		}
	})
	if learnt.Load() {
		slices.Sort(failed)
		_ = writeStored(stored, slices.Compact(failed)) // the files are read again next time
	}
	return passed.Load()
}

// stampOf tells one version of a file from another. It is 0 for a file so new that a write may not change its time.
func stampOf(file string) uint64 {
	const coarsestClock = 2 * time.Second
	info, err := os.Lstat(file)
	if err != nil || !info.Mode().IsRegular() || time.Since(info.ModTime()) < coarsestClock {
		return 0
	}
	hash := fnv.New64a()
	key := strconv.AppendInt([]byte(file+"\x00"), info.Size(), 10)
	hash.Write(strconv.AppendInt(append(key, 0), info.ModTime().UnixNano(), 10))
	return hash.Sum64()
}
