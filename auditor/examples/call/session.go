package call

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/auditgate/auditgate/auditor/examples/value"
	"github.com/auditgate/auditgate/auditor/scratch"
	"github.com/auditgate/auditgate/internal/sandbox"
)

const (
	// loadLimit allows for large packages.
	loadLimit = 15 * time.Second
	// totalLimit is for all the calls of one run.
	totalLimit = 30 * time.Second
	// grace lets a runner report a hang itself, with its line.
	grace = 500 * time.Millisecond
	// maxReply bounds one line from a runner, which cuts large values short long before.
	maxReply = 16 << 20
)

// job is what the Python and JavaScript runners are sent.
type job struct {
	Path string `json:"path"`
	// Module is the name to import, for a file that is part of a package.
	Module  string   `json:"module"`
	Search  []string `json:"search"`
	Seconds float64  `json:"seconds"`
	Calls   []step   `json:"calls"`
}

type step struct {
	Code      string `json:"code"`
	Against   string `json:"against"`
	Statement bool   `json:"statement"`
	Discard   bool   `json:"discard"`
	Scope     int    `json:"scope"`
	// Declares are the variables that Code assigns.
	Declares []string `json:"declares,omitempty"`
}

func stepOf(c Call, code string) step {
	return step{Code: code, Against: c.Against, Statement: c.Statement, Discard: c.Discard, Scope: c.Scope}
}

// session is a runner at work. The runner writes one line of JSON when the
// program has loaded, and one for each call; silence for too long is a hang.
type session struct {
	copy *scratch.Copy
	stop context.CancelFunc
	// replied gets a signal after each line, and ended is closed with the process.
	replied, ended chan struct{}
	outcome        sandbox.Outcome
	err            error

	mu      sync.Mutex
	partial []byte
	replies []Result
}

func start(ctx context.Context, copied *scratch.Copy, spec sandbox.Spec) *session {
	s := &session{copy: copied, replied: make(chan struct{}, 1), ended: make(chan struct{})}
	ctx, s.stop = context.WithCancel(ctx)
	spec.Results = s
	go func() {
		defer close(s.ended)
		s.outcome, s.err = copied.Run(ctx, spec)
	}()
	return s
}

// Write takes what the runner sends.
func (s *session) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for chunk := range bytes.Lines(data) {
		if s.partial = append(s.partial, chunk...); len(s.partial) > maxReply {
			s.stop()
			return 0, errors.New("a result is too long")
		}
		if chunk[len(chunk)-1] != '\n' {
			continue
		}
		var reply Result
		if json.Unmarshal(s.partial, &reply) == nil && reply.Ended != NotRun {
			s.replies = append(s.replies, reply)
		}
		s.partial = s.partial[:0]
		select {
		case s.replied <- struct{}{}:
		default:
		}
	}
	return len(data), nil
}

func (s *session) received() []Result {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.replies
}

// end stops the runner, and waits until it is gone.
func (s *session) end() {
	s.stop()
	<-s.ended
}

// collect waits for the results of so many calls.
func (s *session) collect(ctx context.Context, p *Program, calls int) ([]Result, error) {
	replies, err := s.await(ctx, calls+1)
	if err != nil {
		return nil, err
	}
	results := make([]Result, calls+1)
	for i := range min(len(replies), len(results)) {
		results[i] = s.vetted(replies[i])
	}
	if load := results[0]; load.Ended != Returned {
		if load.Ended == Hung || load.Ended == NotRun {
			load = Result{Ended: Denied, Message: "it takes too long to start"}
		} else if p.readsItsSurroundings() || load.Ended == Exited && !p.mentions("exit", "Exit", "abort", "panic(") {
			load.Ended = Denied
		}
		return nil, &LoadError{load}
	}
	return results[1:], nil
}

func (s *session) await(ctx context.Context, count int) ([]Result, error) {
	silence, total := time.NewTimer(loadLimit), time.NewTimer(loadLimit+totalLimit)
	defer silence.Stop()
	defer total.Stop()
	for seen, over := 0, false; ; {
		replies := s.received()
		if len(replies) > seen {
			seen = len(replies)
			silence.Reset(Limit + grace)
		}
		switch {
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case seen >= count, seen > 0 && (replies[0].Ended != Returned || replies[seen-1].Last):
			return replies, nil
		case over && s.err != nil:
			return nil, s.err
		case over:
			return append(replies[:seen:seen], lastWords(s.outcome)), nil
		}
		select {
		case <-s.replied:
		case <-ctx.Done():
		case <-s.ended:
			over = true
		case <-silence.C:
			return append(replies[:seen:seen], Result{Ended: Hung}), nil
		case <-total.C:
			return replies, nil
		}
	}
}

// lastWords is the result of the call during which the process ended.
func lastWords(outcome sandbox.Outcome) Result {
	switch {
	case outcome.Stopped == sandbox.Memory, strings.Contains(outcome.Output, "out of memory"):
		return Result{Ended: Exhausted, Message: "runs out of memory"}
	case outcome.Stopped != "":
		return Result{Ended: Exhausted, Message: fmt.Sprintf("goes past the sandbox's limit on %s", outcome.Stopped)}
	}
	for line := range strings.Lines(outcome.Output) {
		if strings.HasPrefix(line, "fatal error: ") || strings.HasPrefix(line, "panic: ") {
			return Result{Ended: Exited, Message: "crashes with " + strings.TrimSpace(line)}
		}
	}
	return Result{Ended: Exited, Message: fmt.Sprintf("ends the program early, with exit status %d", outcome.Exit)}
}

// wantsSetting matches a program's own complaint of a missing variable.
var wantsSetting = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(
		`(?i:environment variable|env var)|[A-Z]{2,}_[A-Z_]+\W* (?:is|must|not)\b|(?i:set|missing) \W?[A-Z]{2,}_[A-Z]`,
	)
})

// vetted is a result with its secrets masked, and with no blame for what the sandbox lacks.
func (s *session) vetted(result Result) Result {
	for _, text := range []*string{&result.Shown, &result.Printed, &result.Message} {
		if *text != "" {
			*text = s.copy.Clean(*text)
		}
	}
	if result.Ended == Raised && (sandbox.Denied(result.Message) || wantsSetting().MatchString(result.Message)) {
		result.Ended = Denied
	}
	result.Value, result.Against = s.maskedValue(result.Value), s.maskedValue(result.Against)
	return result
}

// maskedValue cuts out a text that holds a secret, so that it is neither shown nor compared.
func (s *session) maskedValue(v value.Value) value.Value {
	const shortestSecret = 8
	if v.Kind != value.Number && len(v.Text) >= shortestSecret && s.copy.Clean(v.Text) != v.Text {
		return value.Value{Kind: value.Cut}
	}
	for i, item := range v.Items {
		v.Items[i] = s.maskedValue(item)
	}
	return v
}
