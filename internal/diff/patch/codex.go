package patch

import (
	"path"
	"strings"

	"github.com/auditgate/auditgate/internal/words"
)

func isCodexHeader(line string) bool {
	return words.HasAnyPrefix(line, "*** Begin Patch", "*** Add File:", "*** Update File:", "*** Delete File:")
}

// parseCodex reads the format of Codex's apply_patch tool, which has no line numbers.
func parseCodex(lines []string) ([]File, error) {
	var p codexParser
	for _, line := range lines {
		p.read(line)
	}
	if len(p.files) == 0 {
		return nil, ErrNoDiff
	}
	return p.files, nil
}

type codexParser struct {
	files []File
	// inFile is set between a file's header and the end of the patch.
	inFile bool
}

func (p *codexParser) read(line string) {
	// Codex admits an indented header, except where it would be a hunk's context.
	header := line
	if !p.inFile || p.file().OldPath == "" || p.file().NewPath == "" {
		header = strings.TrimSpace(line)
	}
	marker, name, _ := strings.Cut(header, ":")
	name = path.Clean(strings.TrimSpace(name))
	switch marker = strings.TrimRight(marker, " \t"); {
	case marker == "*** Add File":
		p.start(File{NewPath: name})
	case marker == "*** Update File":
		p.start(File{OldPath: name, NewPath: name})
	case marker == "*** Delete File":
		p.start(File{OldPath: name})
	case !p.inFile || marker == "*** End Patch":
		p.inFile = false
	case marker == "*** Move to":
		p.file().NewPath = name
	case marker == "*** End of File":
		p.hunk().AtEnd = true
	case strings.HasPrefix(line, "@@"):
		p.readHunkHeader(strings.TrimSpace(line[2:]))
	default:
		hunk := p.hunk()
		hunk.Lines = append(hunk.Lines, readLine(line))
	}
}

func (p *codexParser) start(file File) {
	p.files, p.inFile = append(p.files, file), true
}

func (p *codexParser) readHunkHeader(below string) {
	if len(p.hunk().Lines) > 0 {
		p.file().Hunks = append(p.file().Hunks, Hunk{})
	}
	if below != "" {
		p.hunk().Below = append(p.hunk().Below, below)
	}
}

func (p *codexParser) file() *File { return &p.files[len(p.files)-1] }

func (p *codexParser) hunk() *Hunk {
	file := p.file()
	if len(file.Hunks) == 0 {
		file.Hunks = []Hunk{{}}
	}
	return &file.Hunks[len(file.Hunks)-1]
}
