package postgres

import (
	"context"
	_ "embed"
	"slices"
	"strconv"

	"github.com/auditgate/auditgate/internal/database/engine"
	"github.com/auditgate/auditgate/internal/database/pgguard"
)

//go:embed vet.sql
var vetSQL string

func (s *session) vetArguments(names *pgguard.Names) []string {
	return []string{
		array(slices.Concat([]string{"pg_catalog"}, s.schemas, names.Schemas)...),
		array(names.Functions...), array(names.Fields...), strconv.FormatBool(names.ScalarFields),
		array(names.Operators...), array(names.Relations...), array(names.Types...),
	}
}

// refuseSuspects judges vetSQL's rows: the calls that only the catalog can show.
func refuseSuspects(suspects []engine.Row) error {
	for _, suspect := range suspects {
		function, builtIn, way := suspect[0].Text, suspect[1].Text == "true", suspect[2].Text
		if !builtIn || !pgguard.Allowed(function) {
			const refusal = "%s may call the function %q, which is not known to be free of side effects\n" +
				"write the query without it: name a column without its table, " +
				"or a built-in function as pg_catalog.NAME; " +
				"a harmless function behind a view or an operator can be marked STABLE"
			return engine.Refuse(engine.Unsafe, refusal, way, function)
		}
	}
	return nil
}

func (s *session) Admit(ctx context.Context, table *engine.Table) error {
	if table.Kind != engine.View {
		return nil
	}
	names := &pgguard.Names{Relations: []string{table.Name}, Schemas: []string{table.Schema}}
	suspects, err := s.lookUp(ctx, vetSQL, s.vetArguments(names)...)
	if err != nil {
		return err
	}
	return refuseSuspects(suspects)
}
