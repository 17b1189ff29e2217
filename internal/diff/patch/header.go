package patch

import (
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/language/languages"
)

var trailingNote = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(` +(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d.*|\([a-zA-Z][^()]*\))$`)
})

// header gathers the lines that come before a file's first hunk.
type header struct {
	File
	isGit, created, deleted bool
	// moved says that the paths come from rename or copy lines, which have no prefix.
	moved bool
	// edited says that the content of an existing file changed.
	edited bool
}

// readGitNames reads the rest of a "diff --git" line, where spaces are not quoted.
func (h *header) readGitNames(names string) {
	h.isGit = true
	split := len(names) / 2 // the two names are the same, unless rename lines follow
	if quoted, err := strconv.QuotedPrefix(names); err == nil {
		split = len(quoted)
	}
	if split >= len(names) || names[split] != ' ' {
		split = max(strings.LastIndex(names, " b/"), 0)
	}
	h.OldPath, h.NewPath = plainPaths(readName(names[:split]), readName(strings.TrimPrefix(names[split:], " ")))
}

// readExtended reads one of git's extra header lines, and reports whether it was one.
func (h *header) readExtended(line string) bool {
	words := strings.SplitN(line, " ", 3)
	if len(words) < 3 && (len(words) < 2 || words[0] != "index") {
		return false
	}
	if words[0] == "index" {
		h.OldBlob, _, _ = strings.Cut(words[1], "..")
		h.edited = !h.created
		if len(words) == 3 {
			h.Mode = words[2]
		}
		return true
	}
	switch value := words[2]; words[0] + " " + words[1] {
	case "new file":
		h.created, h.Mode = true, strings.TrimPrefix(value, "mode ")
	case "deleted file":
		h.deleted = true
	case "new mode":
		h.Mode = value
	case "rename from", "copy from":
		h.OldPath, h.moved = readName(value), true
	case "rename to", "copy to":
		h.NewPath = readName(value)
	case "Binary files", "GIT binary":
		h.Binary = true
	case "old mode", "similarity index", "dissimilarity index":
	default:
		return false
	}
	return true
}

// readNames reads the "---" and "+++" lines.
func (h *header) readNames(before, after string) {
	before, after = readName(before), readName(after)
	h.created, h.deleted = h.created || before == "", h.deleted || after == ""
	// With one name missing, only the "diff --git" line tells a prefix from a folder.
	if !h.moved && (!h.isGit || h.NewPath == "" || before != "" && after != "") {
		h.OldPath, h.NewPath = plainPaths(before, after)
	}
}

func (h *header) file() File {
	file := h.File
	switch {
	case h.created:
		file.OldPath = ""
	case h.deleted:
		file.NewPath = ""
	case !h.moved && languages.OfPath(file.NewPath) == "" && languages.OfPath(file.OldPath) != "":
		file.NewPath = file.OldPath // diff -u app.py app.py.new, or app.py -
	case !h.isGit && file.OldPath != file.NewPath && file.OldPath != "" &&
		!strings.ContainsAny(file.OldPath+file.NewPath, "./"):
		file.OldPath, file.NewPath = "", "" // labels, such as "before" and "after"
	case !h.moved:
		file.OldPath = file.NewPath
	}
	return file
}

// readName returns "" for /dev/null.
func readName(text string) string {
	name, _, _ := strings.Cut(text, "\t")
	if quoted, err := strconv.QuotedPrefix(name); err == nil && name[0] == '"' {
		name, _ = strconv.Unquote(quoted)
	} else if strings.Contains(name, " ") {
		name = strings.TrimSpace(trailingNote().ReplaceAllString(name, ""))
	}
	if name == "/dev/null" || name == "" {
		return ""
	}
	return path.Clean(name)
}

// plainPaths drops a first folder that only tells the two sides apart, as a/ and b/ do.
func plainPaths(before, after string) (string, string) {
	beforeTop, beforeRest, _ := strings.Cut(before, "/")
	afterTop, afterRest, _ := strings.Cut(after, "/")
	switch {
	case beforeRest != "" && beforeRest == afterRest && beforeTop != afterTop:
		return beforeRest, afterRest
	case (beforeTop == "a" || before == "") && (afterTop == "b" || after == ""):
		return beforeRest, afterRest
	}
	return before, after
}
