package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/language/languages"
)

// Unfollowed is a link or a submodule whose source a walk did not list.
type Unfollowed struct{ Path, Why string }

func (u Unfollowed) String() string { return u.Path + ": " + u.Why }

// reportLinks stays quiet about a link to what is listed under its own name, to data, or to nothing.
func (w *walker) reportLinks() {
	for _, link := range w.links {
		target := Resolve(filepath.Join(w.root.dir, link))
		info, err := os.Stat(target)
		if err != nil {
			continue
		}
		rel, inside := within(Resolve(w.root.dir), target)
		language := languages.OfPath(link)
		switch {
		case info.IsDir():
			if !inside || !w.listsBelow(rel) {
				w.Unfollowed = append(w.Unfollowed, Unfollowed{link, "a link to a folder, which is not followed"})
			}
		case language != "" || languages.OfPath(target) != "":
			// Under a name such as notes.txt, the target was not read as the code that the link makes it.
			_, listed := slices.BinarySearch(w.Files, rel)
			if !inside || !listed || language != "" && language != languages.OfPath(target) {
				w.Unfollowed = append(w.Unfollowed, Unfollowed{link, "a link to source, which is not followed"})
			}
		}
	}
}

func (w *walker) listsBelow(dir string) bool {
	prefix := strings.TrimPrefix(dir+"/", "./")
	at, _ := slices.BinarySearch(w.Files, prefix)
	return at < len(w.Files) && strings.HasPrefix(w.Files[at], prefix)
}
