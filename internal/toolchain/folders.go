package toolchain

import "path/filepath"

// FoldersUp lists a folder and each one above it, nearest first. The last is
// the file system's top, or "." for a relative folder.
func FoldersUp(dir string) []string {
	at := filepath.Clean(dir)
	folders := []string{at}
	for at != filepath.Dir(at) {
		at = filepath.Dir(at)
		folders = append(folders, at)
	}
	return folders
}

// FoldersToRoot is FoldersUp for a slash-separated folder of a project. One
// that leads out of the project gives the root alone.
func FoldersToRoot(dir string) []string {
	if !filepath.IsLocal(dir) {
		return []string{"."}
	}
	folders := FoldersUp(dir)
	for i, folder := range folders {
		folders[i] = filepath.ToSlash(folder)
	}
	return folders
}
