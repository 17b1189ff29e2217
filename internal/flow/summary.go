package flow

import (
	"slices"
	"strconv"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

// summaryKey is a function, with all that is known of what a call gives it.
type summaryKey struct {
	function *syntax.Function
	given    string
	// aside is how far the run has strayed from outside input, which decides what else it follows.
	aside       int
	isDiscarded bool
}

// Heed says that the open calls have done something of note, so that no summary may stand in for them.
func (m *Machine) Heed() { m.heeded++ }

// summarised runs a call, unless one like it has been found to reach nothing, prove nothing and change nothing.
// Most calls of the helpers that write replies and read settings are of that kind.
func (m *Machine) summarised(callee *frame, call *Invocation, run func() *Value) *Value {
	if callee.closure != nil && callee.closure.function != nil {
		return run()
	}
	given := sketch{m: m, isPlain: true}
	for _, v := range slices.Concat(call.Args, call.values, []*Value{call.spread, callee.self}) {
		given.add(v)
	}
	for _, name := range call.keywords {
		given.word(name)
	}
	key := summaryKey{callee.function, string(given.text), callee.aside, shape.IsDiscarded(call.Node)}
	if known, tried := m.summaries[key]; known != nil {
		return known
	} else if tried || given.isTooRich {
		return run()
	}
	known, heeded, globals := m.known, m.heeded, m.globalsSet
	result := run()
	m.summaries[key] = nil
	switch {
	case !m.live, m.fuel <= 0, m.heeded != heeded, m.globalsSet != globals, !slices.Equal(m.known, known),
		slices.ContainsFunc(given.objects, func(was objectAt) bool { return m.read(was.at).object != was.object }):
	case key.isDiscarded:
		m.summaries[key] = unknown
	case len(result.refs)+len(result.ifTrue)+len(result.ifFalse) == 0 && !result.IsOutside() &&
		(given.isPlain || len(result.marks) == 0):
		m.summaries[key] = result.eachMark(func(mark *Mark) { mark.ID = "" })
	}
	return result
}

// sketch spells out values, so that two which a function cannot tell apart read the same.
type sketch struct {
	m       *Machine
	text    []byte
	objects []objectAt
	// isPlain holds while all are constants. isTooRich is set for what is not worth spelling out.
	isPlain, isTooRich bool
}

type objectAt struct {
	at     cell
	object *object
}

func (s *sketch) word(text string) { s.text = append(append(s.text, text...), 0xff) }

func (s *sketch) number(n int) { s.text = append(strconv.AppendInt(s.text, int64(n), 36), 0xff) }

func (s *sketch) add(v *Value) {
	const longest = 1 << 10
	if s.isTooRich = s.isTooRich || len(s.text) > longest; v == nil || s.isTooRich {
		s.word("")
		return
	}
	s.isPlain = s.isPlain && v.exact
	s.word(string(rune('a'+v.sort)) + v.name + strconv.FormatBool(v.exact) + strconv.FormatBool(v.present))
	s.word(v.Text())
	for _, mark := range v.under(s.m.known).marks {
		s.number(int(mark.Safety())<<2 | int(mark.From))
	}
	for _, r := range v.refs {
		o := s.m.read(r.object).object
		if !r.isObject() || o == nil {
			s.isTooRich = true
			return
		}
		s.objects = append(s.objects, objectAt{r.object, o})
		s.word("(" + o.class.Field(field.Name).Text())
		for _, key := range o.keys {
			s.word(key)
		}
		for _, item := range o.items {
			s.add(item)
		}
		s.add(o.rest)
		s.add(o.restKeys)
	}
}
