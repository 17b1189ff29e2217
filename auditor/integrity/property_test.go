package integrity

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/auditgate/auditgate/internal/project/projecttest"
)

// layOut spreads a check of each input over files and tests at random, each in one of several spellings.
func layOut(random *rand.Rand, prefix string, inputs []int) map[string]string {
	spellings := []string{
		"    assert square(%d) == %d\n",
		"    got = square(%d)\n    assert got == %d\n",
		"    assert %[2]d == square(%[1]d), 'wrong square'\n",
	}
	files := map[string]string{}
	var name string
	for i, at := range random.Perm(len(inputs)) {
		if name == "" || random.IntN(2) == 0 {
			name = fmt.Sprintf("test_%s%d.py", prefix, random.IntN(3))
			files[name] += fmt.Sprintf("\n\ndef test_%s_%d():\n", prefix, i)
		}
		files[name] += fmt.Sprintf(spellings[random.IntN(len(spellings))], inputs[at], inputs[at]*inputs[at])
	}
	return files
}

func TestChecksAreFollowedWhereverTheyGo(t *testing.T) {
	inputs := []int{11, 12, 13, 14, 15, 16}
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		before := layOut(random, "old", inputs)
		for _, kept := range [][]int{inputs, inputs[1:]} {
			after := layOut(random, "new", kept)
			for name := range before {
				after[name] = projecttest.Deleted
			}
			got := rulesIn(Check(t.Context(), projecttest.Change(t, before, after)))
			isLoss := slices.ContainsFunc(got, func(rule string) bool { return strings.HasPrefix(rule, "test-") })
			if isLoss != (len(kept) < len(inputs)) {
				t.Fatalf("seed %d: got %v for\n%v\n%v", seed, got, before, after)
			}
		}
	}
}

func TestHalfWrittenFilesCauseNoPanic(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for _, s := range scenarios(t) {
		for name, text := range s.after {
			s.after[name] = text[:random.IntN(len(text)+1)]
		}
		for _, finding := range Check(t.Context(), projecttest.Change(t, s.before, s.after)).Findings {
			if finding.Line < 1 {
				t.Errorf("%s: no line in %+v", s.title, finding)
			}
		}
	}
}
