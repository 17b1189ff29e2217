package heap

import "golang.org/x/sys/unix"

// askForHugePages has the heap's next bytes mapped in large pages, which most kernels do only on request.
// Taking them one small page at a time costs a tenth of a short run.
func askForHugePages(bytes int) {
	_ = unix.Madvise(make([]byte, bytes), unix.MADV_HUGEPAGE) // a kernel without them is only slower
}
