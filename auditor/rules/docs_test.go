package rules

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/auditgate/auditgate/internal/audit"
)

var update = flag.Bool("update", false, "rewrite the table in docs/rules.md")

func rulesTable() string {
	infos := All()
	slices.SortStableFunc(infos, func(a, b audit.RuleInfo) int { return cmp.Compare(a.Category, b.Category) })
	var table strings.Builder
	for _, info := range infos {
		var read []string
		for _, language := range info.Languages {
			names := map[audit.Language]string{audit.Python: "Py", audit.JavaScript: "JS", audit.Go: "Go"}
			if name, ok := names[language]; ok {
				read = append(read, name)
			}
		}
		what := strings.NewReplacer("|", `\|`, "*", `\*`, "_", `\_`, "<", `\<`).
			Replace(strings.TrimPrefix(info.What, "Finds "))
		fmt.Fprintf(&table, "| `%s` | %s | %s | %s | %s | %s |\n", info.Name, info.Category, info.Severity,
			map[bool]string{true: "yes", false: "no"}[info.Blocking], strings.Join(read, " "), what)
	}
	return table.String()
}

func TestDocsListEveryRule(t *testing.T) {
	const page, rule = "../../docs/rules.md", "|---|---|---|---|---|---|\n"
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	prose, table, _ := strings.Cut(strings.ReplaceAll(string(text), "\r\n", "\n"), rule)
	if *update {
		if err := os.WriteFile(page, []byte(prose+rule+rulesTable()), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if table != rulesTable() {
		t.Error("docs/rules.md is out of date\nrun: go test ./auditor/rules -run Docs -update")
	}
}
