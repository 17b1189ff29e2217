package project

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/gob"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
)

// The disk cache is split into shelves by the first digit of each key, so that tidying one is quick.
const (
	shelves    = 16
	shelfBytes = (64 << 20) / shelves
	// tidyEvery is how much a process writes to a shelf before it tidies that shelf again.
	tidyEvery = shelfBytes / 8
)

// Stored is Cached for a value that is also worth keeping on disk, for the next process. Only its
// exported fields are kept. A cache that cannot be read or written costs time and nothing else.
func Stored[V any](p *Project, kind, content string, compute func() V) V {
	return Cached(p, kind, content, func() (value V) {
		file := p.storedAt(kind, content)
		if file == "" {
			return compute()
		}
		if readStored(file, &value) {
			return value
		}
		value = compute()
		_ = writeStored(file, value) // it is computed again next time
		return value
	})
}

// storedAt returns the file that keeps a value, or "" if nothing is kept on disk.
func (p *Project) storedAt(kind, content string) string {
	if p.Settings.Home == "" || build() == "" {
		return ""
	}
	digest := sha256.Sum256([]byte(build() + "\x00" + kind + "\x00" + content))
	name := hex.EncodeToString(digest[:])
	return filepath.Join(p.Settings.Home, "cache", "sources", name[:1], name[1:])
}

// build tells this program from other builds, which may compute other values.
var build = sync.OnceValue(func() string {
	program, _ := os.Executable()
	info, err := os.Stat(program)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
})

// readStored trusts only a file that matches its checksum: another process may be halfway through writing it.
func readStored(file string, value any) bool {
	data, err := os.ReadFile(file)
	end := len(data) - crc32.Size
	return err == nil && end > 0 && crc32.ChecksumIEEE(data[:end]) == binary.BigEndian.Uint32(data[end:]) &&
		gob.NewDecoder(bytes.NewReader(data[:end])).Decode(value) == nil
}

func writeStored(file string, value any) error {
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(value); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	if shelf := filepath.Dir(file); isDueTidying(shelf, int64(encoded.Len())) {
		defer tidy(shelf, shelfBytes)
	}
	checksum := crc32.ChecksumIEEE(encoded.Bytes())
	return os.WriteFile(file, binary.BigEndian.AppendUint32(encoded.Bytes(), checksum), 0o600)
}

// written holds, for each shelf, the bytes that this process has put on it.
var written sync.Map

// isDueTidying counts a write. It holds for the first, since most processes are short, and then once in tidyEvery.
func isDueTidying(shelf string, size int64) bool {
	count, isKnown := written.LoadOrStore(shelf, new(atomic.Int64))
	total := count.(*atomic.Int64).Add(size)
	return !isKnown || total/tidyEvery != (total-size)/tidyEvery
}

// tidy removes the oldest files of a shelf until the rest fit.
func tidy(shelf string, room int64) {
	entries, _ := os.ReadDir(shelf)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range files {
		if room -= info.Size(); room < 0 {
			_ = os.Remove(filepath.Join(shelf, info.Name())) // another process may have been quicker
		}
	}
}
