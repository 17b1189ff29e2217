package architect

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/llm/schema"
)

const (
	longestName = 40
	mostPhases  = 6
)

func linksBetween(component schema.Schema) schema.Schema {
	return schema.List(0, 12, schema.Object("from", component, "to", component, "carries", schema.Text(60)))
}

func acceptance() schema.Schema { return schema.List(1, 3, schema.Text(160)) }

func planSchema() schema.Schema {
	name := schema.Text(longestName)
	risks := schema.List(1, 3, schema.Object("risk", schema.Text(180), "mitigation", schema.Text(180)))
	return schema.Object(
		"summary",
		schema.Text(400),
		"components",
		schema.List(1, 8, schema.Object("name", name, "responsibility", schema.Text(160))),
		"links",
		linksBetween(name),
		"directories",
		schema.List(1, 10, schema.Object("path", schema.Text(60), "purpose", schema.Text(80))),
		"concurrency_risks",
		risks,
		"failure_risks",
		risks,
		"phases",
		schema.List(
			1,
			mostPhases,
			schema.Object("name", name, "depends_on", schema.List(0, 3, name), "acceptance", acceptance()),
		),
	)
}

// repairSchema leaves no room for the same faults: a link picks from the real
// names, and phases come as a plain sequence.
func repairSchema(plan *audit.Plan, f faults) schema.Schema {
	var pairs []schema.Schema
	if f.links != nil {
		names := make([]string, len(plan.Components))
		for i, c := range plan.Components {
			names[i] = c.Name
		}
		pairs = append(pairs, "links", linksBetween(schema.OneOf(names...)))
	}
	if f.phases != nil {
		pairs = append(
			pairs,
			"phases",
			schema.List(1, mostPhases, schema.Object("name", schema.Text(longestName), "acceptance", acceptance())),
		)
	}
	return schema.Object(pairs...)
}
