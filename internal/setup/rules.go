package setup

import (
	"errors"
	"strings"

	"github.com/auditgate/auditgate/protocol"
)

// The markers let a later run find the snippet, to renew or remove it.
const (
	beginMarker = "<!-- auditgate:begin -->"
	endMarker   = "<!-- auditgate:end -->"
)

func (j *job) editRules(file *File) error {
	block := beginMarker + "\n" + protocol.Snippet(!j.NoModel) + endMarker
	before, rest, begun := strings.Cut(file.text, beginMarker)
	inside, after, ended := strings.Cut(rest, endMarker)
	switch {
	case begun && (!ended || strings.Contains(inside, beginMarker)):
		return errors.New(beginMarker + " has no " + endMarker + " of its own")
	case begun && j.Remove:
		file.text = j.rejoin(before, after)
	case begun && j.checking && inside == "\n"+protocol.Snippet(false):
	case begun:
		file.text = before + block + after
	case j.Remove:
	case file.text == "" && j.frontMatter == "":
		file.text = block + "\n"
	case file.text == "":
		file.text = j.frontMatter + "\n" + block + "\n"
	case strings.HasSuffix(file.text, "\n"):
		file.text += "\n" + block + "\n"
	default:
		file.text += "\n\n" + block
	}
	return nil
}

// rejoin takes out the line ends that came with the snippet.
func (j *job) rejoin(before, after string) string {
	text := strings.TrimSuffix(before, "\n") + strings.TrimPrefix(after, "\n")
	switch {
	case after == "":
		text = strings.TrimSuffix(text, "\n")
	case !strings.HasSuffix(before, "\n\n"):
		text = before + strings.TrimPrefix(after, "\n")
	}
	if text == j.frontMatter {
		return ""
	}
	return text
}
