package project

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/route"
	"github.com/auditgate/auditgate/internal/secrets"
	"github.com/auditgate/auditgate/internal/syntax"
)

// ErrTooLarge is the error for code past the size limit.
var ErrTooLarge = fmt.Errorf(
	"the input is larger than %d MiB; split it into smaller files", audit.MaxSubmissionBytes>>20)

// Content is a file, read.
type Content struct {
	// Err says why there is no text.
	Err error
	// Raw and Unmasked hold the secrets: the first as saved, the second decoded.
	Raw, Unmasked string
	// Masked is Unmasked with its secrets hidden, and Text is that with LF line ends.
	Masked, Text string
	// Secrets has a finding, with no Path, for each secret that was hidden.
	Secrets []audit.Finding

	isDecoded bool
	route     func() (route.Route, error)
	routed    atomic.Bool
}

// Route parses the text, once. A file that is not source code has no pieces.
func (c *Content) Route() (route.Route, error) {
	if c.route == nil {
		return route.Route{}, c.Err
	}
	defer c.routed.Store(true)
	return c.route()
}

func load(f *File) *Content {
	raw, err := f.Raw()
	if err == nil && f.Submitted && len(raw) > audit.MaxSubmissionBytes {
		err = ErrTooLarge
	}
	if err != nil {
		return &Content{Err: err}
	}
	decoded, undecodable := route.Decode(raw, f.Path, f.Label)
	switch {
	case errors.Is(undecodable, syntax.ErrBinary), undecodable != nil && f.Submitted:
		return &Content{Raw: raw, Err: undecodable}
	case undecodable != nil: // a stray byte is no reason to leave a file unsearched
		decoded = strings.ToValidUTF8(raw, "\ufffd")
	}
	c := &Content{Raw: raw, Unmasked: decoded, isDecoded: undecodable == nil}
	c.Masked, c.Secrets = secrets.MaskFile(f.Path, decoded)
	if f.Beside != "" {
		secrets.HideCopies(f.Beside, &c.Masked)
	}
	c.Text = audit.LineFeeds(c.Masked)
	c.route = sync.OnceValues(func() (route.Route, error) {
		in := route.Input{Text: c.Text, Path: f.Path, Language: f.Label, Mode: f.Mode, Pasted: f.Pasted}
		if !f.Submitted {
			if in.Mode, in.Language = audit.ModeCode, languages.OfFile(f.Path, c.Text); in.Language == "" {
				return route.Route{Mode: audit.ModeCode}, nil
			}
		}
		switch {
		case undecodable != nil && (languages.Parsed(in.Language) || in.Language == audit.Notebook):
			return route.Route{}, undecodable
		case len(raw) > audit.MaxSubmissionBytes && in.Language == language.HTML: // as reports and built pages are
			gap := audit.Gap{Reason: "the page is too large for its scripts to be read"}
			return route.Route{Mode: audit.ModeCode, Language: in.Language, Gaps: []audit.Gap{gap}}, nil
		case len(raw) > audit.MaxSubmissionBytes:
			return route.Route{}, ErrTooLarge
		}
		f.project.sweep.Load().offer(f.Path, c)
		return route.Find(in)
	})
	return c
}

// IsBlank reports whether there is no text, or nothing in it but white space.
func (c *Content) IsBlank() bool { return strings.TrimSpace(c.Text) == "" }
