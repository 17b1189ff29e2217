package project_test

import (
	"slices"
	"testing"

	"github.com/auditgate/auditgate/internal/project"
)

func TestASweepVisitsAParsedFileNextAndOnlyOnce(t *testing.T) {
	p := new(project.Project)
	sweep := p.NewSweep([]string{"a.py", "b.py", "c.py"})
	var order []int
	for place := range 3 {
		sweep.Visit(place, func(place int) {
			if order = append(order, place); place == 0 {
				p.FileOf("c.py", "x = 1\n").Syntax()
			}
		})
	}
	if !slices.Equal(order, []int{0, 2, 1}) {
		t.Errorf("visited %v", order)
	}
}
