package witness

import (
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/auditgate/auditgate/auditor/examples/call"
	"github.com/auditgate/auditgate/auditor/examples/value"
)

// variedCount is how many further inputs are tried.
const variedCount = 60

// varied makes new calls out of the parts of known ones. No part is of a kind,
// and no number lies beyond the range, that the goal was not seen to allow.
func (b *Bench) varied(known []call.Call) []call.Call {
	random := rand.New(rand.NewPCG(1, 1)) // the same inputs on every attempt
	seen := map[string]bool{}
	for _, c := range known {
		seen[b.program.Spell(c)] = true
	}
	var calls []call.Call
	for tries := 0; tries < 5*variedCount && len(calls) < variedCount && len(known) > 0; tries++ {
		c, other := known[random.IntN(len(known))], known[random.IntN(len(known))]
		if len(c.Args) == 0 || len(c.Args) != len(other.Args) {
			continue
		}
		at := random.IntN(len(c.Args))
		c.Args = slices.Clone(c.Args)
		c.Args[at].Value = mixed(random, c.Args[at].Value, other.Args[at].Value)
		if spelled := b.program.Spell(c); !seen[spelled] {
			calls, seen[spelled] = append(calls, c), true
		}
	}
	return calls
}

// mixed returns a value like the two.
func mixed(random *rand.Rand, one, other value.Value) value.Value {
	low, lowErr := strconv.ParseInt(one.Text, 10, 32)
	high, highErr := strconv.ParseInt(other.Text, 10, 32)
	switch {
	case one.Kind != other.Kind || random.IntN(5) == 0:
		return other
	case one.Kind == value.Number && lowErr == nil && highErr == nil:
		one.Text = strconv.FormatInt(min(low, high)+random.Int64N(max(low, high)-min(low, high)+1), 10)
	case one.Kind == value.List:
		one.Items = spliced(random, one.Items, other.Items)
	case one.Kind == value.String:
		one.Text = string(spliced(random, []rune(one.Text), []rune(other.Text)))
	}
	return one
}

func spliced[T any](random *rand.Rand, one, other []T) []T {
	if len(one) == 0 || len(other) == 0 {
		return one
	}
	switch joined := slices.Concat(one[:1+random.IntN(len(one))], other[random.IntN(len(other)):]); random.IntN(3) {
	case 0:
		return slices.Concat(one, other)
	case 1:
		return joined
	}
	shuffled := slices.Clone(one)
	random.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	return shuffled
}

// smaller returns the calls that have one element less in one list, short of emptying it.
func smaller(c call.Call) (calls []call.Call) {
	for at, argument := range c.Args {
		for i := 0; argument.Kind == value.List && len(argument.Items) > 2 && i < len(argument.Items); i++ {
			less := c
			less.Args = slices.Clone(c.Args)
			less.Args[at].Items = slices.Delete(slices.Clone(argument.Items), i, i+1)
			calls = append(calls, less)
		}
	}
	return calls
}
