// Package heap fits Go's memory management to a program that mostly lives for a moment and allocates heavily.
// It changes nothing if the user has set GOGC.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// How far the heap may grow between collections. Go's own pace collects a
// small heap every few files, and lets a large one double.
const (
	usualHeadroom = 24 << 20
	bulkHeadroom  = 36 << 20
)

// headroom is 0 where the collector is left alone.
var headroom atomic.Uint64

// Pace sets the collector's pace for the rest of the program.
func Pace() {
	if os.Getenv("GOGC") == "" {
		headroom.Store(usualHeadroom)
		keepPace()
	}
}

// ExpectBulk readies a paced heap for going through many files.
func ExpectBulk() {
	if headroom.CompareAndSwap(usualHeadroom, bulkHeadroom) {
		setPace()
	}
}

// keepPace sets the pace now, and again after each collection.
func keepPace() {
	setPace()
	runtime.AddCleanup(new(*byte), func(pace func()) { pace() }, keepPace)
}

// setPace lets the heap grow by the headroom, or by half once that is more.
func setPace() {
	const smallestHeap = 4 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(50, int(100*headroom.Load()/max(live[0].Value.Uint64(), smallestHeap))))
}
