package sandbox

import "io/fs"

// isPrivate is never asked, since no box opens on Windows.
func isPrivate(fs.FileInfo) bool { return false }
