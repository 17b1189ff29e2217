package flow

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/flow/library"
	"github.com/auditgate/auditgate/internal/words"
)

// proof is what a test has shown of the part with an ID.
type proof struct {
	id     string
	safety library.Safety
}

// proofs never change. An ID occurs once.
type proofs []proof

const mostProofs = 48

func (p proofs) of(id string) (known library.Safety) {
	for _, each := range p {
		n := len(each.id)
		if n <= len(id) && (n == len(id) || id[n] == '.') && id[n-1] == each.id[n-1] && id[:n] == each.id {
			known |= each.safety
		}
	}
	return known
}

// and returns what holds if both hold.
func (p proofs) and(other proofs) proofs {
	if len(p) == 0 {
		return other
	}
	for _, added := range other {
		i := slices.IndexFunc(p, func(each proof) bool { return each.id == added.id })
		if i < 0 {
			p = append(p.withRoom(), added)
		} else if !p[i].safety.Has(added.safety) {
			p = slices.Clone(p)
			p[i].safety |= added.safety
		}
	}
	return p
}

// withRoom returns the proofs, less the oldest if no more fit. A doubt goes last, since the many proofs of a long check
// would otherwise push out the very fact that it was made.
func (p proofs) withRoom() proofs {
	if len(p) < mostProofs {
		return slices.Clip(p)
	}
	oldest := max(0, slices.IndexFunc(p, func(each proof) bool { return !each.safety.Has(library.Doubted) }))
	return slices.Concat(p[:oldest], p[oldest+1:])
}

// or returns what holds if either holds.
func (p proofs) or(other proofs) (common proofs) {
	// Two paths mostly share all that was proved before they parted.
	shared := 0
	for shared < min(len(p), len(other)) && p[shared] == other[shared] {
		shared++
	}
	if common = p[:shared:shared]; len(p) == 0 || len(other) == 0 {
		return common
	}
	// A proof also covers the parts of its value, so an id that only one side has may hold on both.
	for _, each := range slices.Concat(p[shared:], other[shared:]) {
		if safety := commonSafety(p.of(each.id), other.of(each.id)); safety != 0 {
			common = common.and(proofs{{each.id, safety}})
		}
	}
	return common
}

// commonSafety knows that harmless text passes every lesser test.
func commonSafety(a, b library.Safety) library.Safety {
	switch {
	case a.Has(library.Harmless):
		return b
	case b.Has(library.Harmless):
		return a
	case (a|b)&library.Doubted != 0 && a != 0 && b != 0:
		return a&b | library.Doubted
	}
	// A path on this site is as good a target as a host that was checked.
	if local := library.Rooted | library.NotHosted; a.Has(local) && b.Has(library.Redirect) ||
		b.Has(local) && a.Has(library.Redirect) {
		return a&b | library.Redirect
	}
	return a & b
}

// either is or, for two outcomes of which only some are possible.
func either(a, b proofs, canBeA, canBeB bool) proofs {
	switch {
	case !canBeA:
		return b
	case !canBeB:
		return a
	}
	return a.or(b)
}

// proving returns the proof that each part of a value is safe.
func proving(v *Value, safety library.Safety) (all proofs) {
	for _, mark := range v.Marks() {
		if mark.ID == "" || safety == 0 {
			continue
		}
		all = all.and(proofs{{mark.ID, safety}})
		if mark.whole != "" && safety&(library.Harmless|library.Doubted) != 0 {
			all = all.and(proofs{{mark.whole, library.Doubted}})
		}
		dot := strings.LastIndexByte(mark.ID, '.')
		switch key := strings.ToLower(mark.ID[dot+1:]); {
		case dot <= 0:
		case safety.Has(library.Doubted) && mark.ID[:dot] == "request" &&
			words.OneOf(key, "url", "originalurl", "full_path", "get_full_path"): // a signed address covers its query
			all = all.and(proofs{{mark.ID[:dot], library.Doubted}})
		case key == sliceKey && !safety.Has(library.Harmless):
			all = all.and(proofs{{mark.ID[:dot], safety}})
		case namesHost(key) && safety&(library.Host|library.Doubted) != 0:
			// To check an address's host is to check the address.
			all = all.and(proofs{{mark.ID[:dot], safety & (library.Host | library.Redirect | library.Doubted)}})
		case words.OneOf(key, "parents", "parent") && mark.Safety().Has(library.Resolved):
			all = all.and(proofs{{mark.ID[:dot], safety & library.Path}})
		}
	}
	return all
}

const sliceKey = ":"

func namesHost(key string) bool { return words.OneOf(key, "netloc", "hostname", "host", "origin") }

// test returns an unknown truth, with what each outcome proves.
func test(ifTrue, ifFalse proofs) *Value {
	if len(ifTrue)+len(ifFalse) == 0 {
		return anyTruth
	}
	return &Value{sort: TruthSort, ifTrue: ifTrue, ifFalse: ifFalse}
}

func negated(v *Value) *Value {
	if truth, known := v.Truth(); known {
		return truthOf(!truth)
	}
	return test(v.proves(false), v.proves(true))
}

// proves returns what follows from the value's being true, or false.
func (v *Value) proves(outcome bool) proofs {
	if outcome {
		return v.ifTrue
	}
	if v.name != matchName && !v.IsObject() &&
		!slices.ContainsFunc(v.marks, func(m Mark) bool { return m.Before != "" }) {
		return v.ifFalse.and(proving(v, library.Harmless)) // it is empty
	}
	return v.ifFalse
}

// under returns the value with the proofs made part of it.
func (v *Value) under(known proofs) *Value {
	if len(known) == 0 || !slices.ContainsFunc(v.Marks(), func(mark Mark) bool {
		return mark.ID != "" && !mark.proved.Has(known.of(mark.ID))
	}) {
		return v
	}
	return v.eachMark(func(mark *Mark) { mark.proved |= known.of(mark.ID) })
}
