package setup

import (
	"errors"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/auditgate/auditgate/protocol"
)

// The timeouts, in seconds. The end of a turn waits for the model's review.
const (
	beforeEditTimeout = 30
	endOfTurnTimeout  = 600
)

// A hookHandler has a Matcher and a LoopLimit only in the flat format, and a Type only in a group.
type hookHandler struct {
	Type      string `json:"type,omitempty"`
	Command   string `json:"command"`
	Matcher   string `json:"matcher,omitempty"`
	Timeout   int    `json:"timeout"`
	LoopLimit int    `json:"loop_limit,omitempty"`
}

type hookGroup struct {
	Matcher string        `json:"matcher,omitempty"`
	Hooks   []hookHandler `json:"hooks"`
}

func (j *job) editHooks(file *File) error {
	doc, err := parseJSON(file.text, !file.private)
	if err != nil {
		return err
	}
	if j.Remove {
		j.removeHooks(doc)
	} else {
		err = j.addHooks(doc)
	}
	if err == nil {
		file.text, err = doc.text()
	}
	return err
}

func (j *job) addHooks(doc *jsonDocument) error {
	program, err := shellWord(j.Program, runtime.GOOS, j.hooks.powerShell)
	if err != nil {
		return err
	}
	if j.hooks.flat && doc.find([]string{"version"}) == nil {
		if err := doc.set([]string{"version"}, 1); err != nil {
			return err
		}
	}
	command := program + " hook " + j.name
	matcher := strings.TrimSuffix(j.hooks.matcher+"|"+j.hooks.shell, "|")
	err = errors.Join(
		j.addHook(doc, j.hooks.startOfTurn, hookHandler{Command: command, Timeout: beforeEditTimeout}),
		j.addHook(doc, j.hooks.beforeEdit, hookHandler{Command: command, Matcher: matcher, Timeout: beforeEditTimeout}),
		j.addHook(doc, j.hooks.endOfTurn,
			hookHandler{Command: command, Timeout: endOfTurnTimeout, LoopLimit: protocol.MaxAttempts}),
	)
	for _, event := range j.hooks.afterCommand {
		handler := hookHandler{Command: command, Matcher: j.hooks.shell, Timeout: beforeEditTimeout}
		err = errors.Join(err, j.addHook(doc, event, handler))
	}
	return err
}

// addHook only repoints a hook that is there, so the user's matcher, timeout and variables stay.
func (j *job) addHook(doc *jsonDocument, event string, handler hookHandler) error {
	if ours := j.ourHooks(doc, event); len(ours) > 0 {
		path := slices.Concat(ours[0], []string{"command"})
		var existing string
		_, _ = doc.get(path, &existing) // ourHooks has read it
		// The first release did not watch the shell. In a group with other hooks, the matcher is the user's.
		group := ours[0][:3]
		matcher := slices.Concat(group, []string{"matcher"})
		if event == j.hooks.beforeEdit && holds(doc, matcher, j.hooks.matcher) &&
			len(doc.items(slices.Concat(group, []string{"hooks"}))) == 1 {
			if err := doc.set(matcher, handler.Matcher); err != nil {
				return err
			}
		}
		return doc.set(path, beforeProgram(existing)+handler.Command)
	}
	handler.Timeout *= j.hooks.perSecond
	if j.hooks.flat {
		return doc.push([]string{"hooks", event}, handler)
	}
	return doc.push([]string{"hooks", event}, hookGroup{
		Matcher: handler.Matcher,
		Hooks:   []hookHandler{{Type: "command", Command: handler.Command, Timeout: handler.Timeout}},
	})
}

// beforeProgram is the variables and earlier commands in front of a hook's program.
// A launcher such as `go run` is not among them, as it would not take our path.
func beforeProgram(command string) string {
	script, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return "" // PowerShell's
	}
	start := 0
	for node := range syntax.Preorder(script) {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 && int(call.End().Offset()) == len(command) {
			start = int(call.Args[0].Pos().Offset())
		}
	}
	return command[:start]
}

// ourHooks returns the path of each handler that runs auditgate, wherever that was installed.
func (j *job) ourHooks(doc *jsonDocument, event string) [][]string {
	var ours [][]string
	for _, item := range doc.items([]string{"hooks", event}) {
		handlers := [][]string{item}
		if !j.hooks.flat {
			handlers = doc.items(append(item, "hooks"))
		}
		for _, handler := range handlers {
			var command string
			_, _ = doc.get(append(handler, "command"), &command) // anything but a string is not ours
			program, isHook := strings.CutSuffix(command, " hook "+j.name)
			name := filepath.Base(strings.Trim(program, `'"`))
			if isHook && (strings.Contains(name, entryName) || name == filepath.Base(j.Program)) {
				ours = append(ours, handler)
			}
		}
	}
	return ours
}

// removeHooks takes along each group, list and object that only they filled.
func (j *job) removeHooks(doc *jsonDocument) {
	events := []string{j.hooks.startOfTurn, j.hooks.beforeEdit, j.hooks.endOfTurn}
	for _, event := range append(events, j.hooks.afterCommand...) {
		for _, path := range slices.Backward(j.ourHooks(doc, event)) {
			for len(path) > 0 {
				doc.remove(path)
				if path = path[:len(path)-1]; !doc.isEmpty(path) {
					break
				}
				if isGroupList := len(path) == 4; isGroupList {
					path = path[:3]
				}
			}
		}
	}
}

// items returns the path of each element of the array at path.
func (d *jsonDocument) items(path []string) [][]string {
	var paths [][]string
	for i := range entries(d.find(path)) {
		paths = append(paths, slices.Clip(slices.Concat(path, []string{strconv.Itoa(i)})))
	}
	return paths
}
