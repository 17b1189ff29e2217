package architect

import (
	"fmt"
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
)

// faults are what is wrong with a plan, by the part that must be asked for again.
type faults struct{ links, phases []string }

func (f faults) none() bool    { return f.links == nil && f.phases == nil }
func (f faults) all() []string { return slices.Concat(f.links, f.phases) }

// check names a plan's faults. It mends what needs no model: the letter case of
// a name, and the order of the phases.
func check(plan *audit.Plan) faults {
	return faults{checkLinks(plan), checkPhases(plan)}
}

func checkLinks(plan *audit.Plan) (found []string) {
	names := map[string]string{}
	for _, c := range plan.Components {
		names[fold(c.Name)] = c.Name
	}
	for i := range plan.Links {
		for _, end := range []*string{&plan.Links[i].From, &plan.Links[i].To} {
			if name, ok := names[fold(*end)]; ok {
				*end = name
			} else {
				found = append(found, fmt.Sprintf("a link names %q, which is no component", *end))
			}
		}
	}
	plan.Links = slices.DeleteFunc(plan.Links, func(l audit.Link) bool { return l.From == l.To })
	plan.Links = distinct(plan.Links, func(l audit.Link) string { return l.From + "\n" + l.To })
	return slices.Compact(slices.Sorted(slices.Values(found)))
}

func checkPhases(plan *audit.Plan) (found []string) {
	has := func(phases []audit.Phase, name string) bool {
		return slices.ContainsFunc(phases, func(p audit.Phase) bool { return fold(p.Name) == fold(name) })
	}
	for _, phase := range plan.Phases {
		for _, needed := range phase.DependsOn {
			if !has(plan.Phases, needed) {
				found = append(found, fmt.Sprintf("phase %q depends on %q, which is no phase", phase.Name, needed))
			}
		}
	}
	if found != nil {
		return found
	}
	var ordered []audit.Phase
	for waiting := slices.Clone(plan.Phases); len(waiting) > 0; {
		next := slices.IndexFunc(waiting, func(p audit.Phase) bool {
			return !slices.ContainsFunc(p.DependsOn, func(needed string) bool { return !has(ordered, needed) })
		})
		if next < 0 {
			return []string{
				fmt.Sprintf(
					"phase %q can never start, because phases depend on each other in a cycle",
					waiting[0].Name,
				),
			}
		}
		ordered = append(ordered, waiting[next])
		waiting = slices.Delete(waiting, next, next+1)
	}
	plan.Phases = ordered
	return nil
}
