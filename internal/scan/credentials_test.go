package scan

import (
	"strings"
	"testing"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/scan/health"
)

func TestSurroundingsShowThatAKeyGuardsNothing(t *testing.T) {
	const generic, google, github = "generic-api-key", "gcp-api-key", "github-pat"
	for _, test := range []struct {
		path, kind, lines string
		harmless          bool
	}{
		{"app.py", generic, "SITE_KEY = MASKEDxx", true},
		{"app.py", generic, "API_KEY = MASKEDxx # public", false},
		{"ci.env", "password", "DB_PASSWORD=MASKEDxx", true},
		{"prod.env", "password", "DB_PASSWORD=MASKEDxx", false},
		{".github/workflows/ship.yml", generic, "API_KEY: MASKEDxx", false},
		{"values.yaml", generic, "# secret: MASKEDxx", true},
		{"values.yaml", github, "# token: MASKEDxx", false},
		{"app.py", generic, "# secret = MASKEDxx", false},
		{"servertest/key.pem", "private-key", "MASKEDxx", true},
		{"servertest/login.go", github, "token = MASKEDxx", false},
		{"latest/login.go", generic, "latest_key = MASKEDxx", false},
		{"site.js", generic, "apiKey: MASKEDxx\nappId: 'A'\nindexName: 'docs'", true},
		{"site.js", google, "apiKey: MASKEDxx\nauthDomain: 'a.test'", true},
		{"site.js", google, "apiKey: MASKEDxx", false},
		{"form.go", github, "Placeholder: MASKEDxx", true},
	} {
		lines := strings.Split(test.lines, "\n")
		finding := classify(audit.Finding{Rule: "secret", Path: test.path, Subject: test.kind, Evidence: lines[0]})
		finding.Excerpt = &health.Excerpt{Lines: lines}
		if isNoRealSecret(&finding) != test.harmless {
			t.Errorf("%+v is misjudged", test)
		}
	}
}
