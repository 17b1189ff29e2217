//go:build go1.18

// Package gorunner is compiled into a Go program whose functions are to be called.
// It writes a line of JSON for each call to descriptor 3.
//
// It is written for Go 1.18, and imports little, since linking is most of a run's time.
package gorunner

import (
	"io"
	"os"
	"reflect"
	"runtime"
	"strconv"
	"strings"
)

const (
	maxItems = 20000
	maxDepth = 30
	maxText  = 100000
	cut      = `{"kind":"cut"}`
)

// Runner makes the calls of one run.
type Runner struct {
	file             string
	channel, printed *os.File
}

// Start says that the program has loaded. file is the name whose lines are reported.
func Start(file string) *Runner {
	r := &Runner{file: file, channel: os.NewFile(3, "results")}
	if printed, err := os.CreateTemp("", "printed"); err == nil {
		r.printed, os.Stdout = printed, printed
	}
	r.send(`"ended":"returned"`)
	return r
}

// Finish ends the program before its main function starts.
func (r *Runner) Finish() { os.Exit(0) }

// Values takes the results of a call, however many they are.
func Values(results ...any) []any { return results }

// Step reports a statement that was carried out.
func (r *Runner) Step() { r.send(`"ended":"returned","value":{"kind":"null"}`) }

// Unfit reports a call that does not compile.
func (r *Runner) Unfit() { r.send(`"ended":"unfit"`) }

// Call makes one call. against, unless it is nil, gives the value to compare with.
func (r *Runner) Call(call, against func() []any) {
	defer func() {
		if cause := recover(); cause != nil {
			r.send(r.panicked(cause))
		}
	}()
	results := call()
	if last := len(results) - 1; last >= 0 {
		if err, failed := results[last].(error); failed {
			r.send(`"ended":"` + endingOf(err) + `","errors":["error"],"message":` + quote(err.Error()))
			return
		}
	}
	reply := `"ended":"returned","value":` + encodeResults(results)
	if against != nil {
		other := against()
		equal := len(results) > 0 && len(other) > 0 && reflect.DeepEqual(results[0], other[0])
		reply += `,"against":` + encodeResults(other) + `,"equal":` + strconv.FormatBool(equal)
	}
	r.send(reply)
}

// endingOf tells an error of the system's, such as a refused connection or a missing file, from the program's own.
func endingOf(err error) string {
	for depth := 0; err != nil && depth < maxDepth; depth++ {
		if name := reflect.TypeOf(err).String(); name == "syscall.Errno" || name == "*net.DNSError" {
			return "denied"
		}
		wrapper, wraps := err.(interface{ Unwrap() error })
		if !wraps {
			break
		}
		err = wrapper.Unwrap()
	}
	return "raised"
}

func (r *Runner) panicked(cause any) string {
	ended, message, line := "raised", "", 0
	if err, isError := cause.(error); isError {
		ended, message = endingOf(err), err.Error()
	} else if text, isText := cause.(string); isText {
		message = text
	}
	for skip := 0; line == 0; skip++ {
		_, file, at, ok := runtime.Caller(skip)
		if !ok {
			break
		} else if strings.HasSuffix(file, "/"+r.file) {
			line = at
		}
	}
	return `"ended":"` + ended + `","errors":["panic"],"message":` + quote(message) + `,"line":` + strconv.Itoa(line)
}

func (r *Runner) send(fields string) {
	var printed []byte
	if r.printed != nil {
		printed, _ = io.ReadAll(io.NewSectionReader(r.printed, 0, maxText))
		_ = r.printed.Truncate(0)
		_, _ = r.printed.Seek(0, io.SeekStart)
	}
	_, _ = r.channel.WriteString("{" + fields + `,"printed":` + quote(string(printed)) + "}\n")
}

func quote(text string) string {
	var quoted strings.Builder
	for _, c := range text {
		if c < ' ' || c == '"' || c == '\\' {
			quoted.WriteString(`\u` + strconv.FormatInt(0x10000+int64(c), 16)[1:])
		} else {
			quoted.WriteRune(c)
		}
	}
	return `"` + quoted.String() + `"`
}

func encodeResults(results []any) string {
	e := &encoder{left: maxItems}
	switch len(results) {
	case 0:
		return `{"kind":"null"}`
	case 1:
		return e.encode(reflect.ValueOf(results[0]), 0)
	}
	return e.items("tuple", "results", elements(reflect.ValueOf(results)), 0)
}

type encoder struct{ left int }

func scalar(kind, text, note string) string {
	if len(text) > maxText {
		return cut
	}
	return `{"kind":"` + kind + `","text":` + quote(text) + `,"note":` + quote(note) + "}"
}

func elements(list reflect.Value) (items []reflect.Value) {
	for i := 0; i < list.Len() && i <= maxItems; i++ {
		items = append(items, list.Index(i))
	}
	return items
}

func (e *encoder) items(kind, note string, values []reflect.Value, depth int) string {
	var parts []string
	for _, item := range values {
		if e.left <= 0 {
			parts = append(parts, cut)
			break
		}
		parts = append(parts, e.encode(item, depth+1))
	}
	return `{"kind":"` + kind + `","note":` + quote(note) + `,"items":[` + strings.Join(parts, ",") + "]}"
}

func (e *encoder) encode(v reflect.Value, depth int) string {
	e.left--
	switch {
	case depth > maxDepth:
		return cut
	case !v.IsValid(), (v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface) && v.IsNil():
		return `{"kind":"null"}`
	case v.Kind() == reflect.Interface:
		return e.encode(v.Elem(), depth)
	}
	// A duration, an enumeration or a big number is known by the way it prints.
	if v.CanInterface() && v.Kind() != reflect.Slice && v.Kind() != reflect.Map {
		if named, prints := v.Interface().(interface{ String() string }); prints {
			inner := e.plain(v, depth)
			return `{"kind":"object","text":` + quote(named.String()) + `,"note":"stringer","items":[` + inner + "]}"
		}
	}
	return e.plain(v, depth)
}

func (e *encoder) plain(v reflect.Value, depth int) string {
	note := ""
	if v.Kind() == reflect.Int32 || v.Kind() == reflect.Uint8 {
		note = "rune"
	} else if (v.Kind() == reflect.Slice || v.Kind() == reflect.Map) && v.IsNil() {
		note = "nil"
	}
	var parts []reflect.Value
	switch {
	case v.Kind() == reflect.Pointer:
		return e.encode(v.Elem(), depth+1)
	case v.Kind() == reflect.Bool:
		return scalar("bool", strconv.FormatBool(v.Bool()), "")
	case v.CanInt():
		return scalar("number", strconv.FormatInt(v.Int(), 10), note)
	case v.CanUint():
		return scalar("number", strconv.FormatUint(v.Uint(), 10), note)
	case v.CanFloat():
		text := strings.TrimPrefix(strings.ToLower(strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())), "+")
		if !strings.ContainsAny(text, ".en") {
			text += ".0"
		}
		return scalar("number", text, "")
	case v.Kind() == reflect.String:
		return scalar("string", v.String(), "")
	case v.Kind() == reflect.Slice || v.Kind() == reflect.Array:
		return e.items("list", note, elements(v), depth)
	case v.Kind() == reflect.Map:
		for entries := v.MapRange(); entries.Next(); {
			parts = append(parts, entries.Key(), entries.Value())
		}
		return e.items("map", note, parts, depth)
	case v.Kind() == reflect.Struct:
		for i := 0; i < v.NumField(); i++ {
			parts = append(parts, reflect.ValueOf(v.Type().Field(i).Name), v.Field(i))
		}
		return e.items("object", v.Type().Name(), parts, depth)
	}
	return scalar("object", v.Type().String(), "")
}
