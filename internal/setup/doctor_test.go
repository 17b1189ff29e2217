package setup

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/auditgate/auditgate/internal/llm/llmtest"
)

// diagnose expects those statuses, a remedy for each problem, and no secret.
func (b *box) diagnose(want map[string]Status) {
	b.t.Helper()
	got, faults := map[string]Status{}, 0
	counted := Diagnose(b.t.Context(), b.Machine, func(check Check) {
		got[check.Name] = check.Status
		if check.Status == Fault {
			faults++
		}
		if (check.Status == Fault || check.Status == Warning) != (check.Remedy != "") ||
			strings.Contains(check.Text(), "hush") {
			b.t.Error(check.Text())
		}
	})
	for name, status := range want {
		if got[name] != status || counted != faults {
			b.t.Errorf("%s is %q, want %q; %d faults counted of %d", name, got[name], status, counted, faults)
		}
	}
}

func newPatient(t *testing.T) *box {
	b := newBox(t, nil)
	b.env["AUDITGATE_HOME"], b.env["AUDITGATE_MODEL"] = filepath.Join(b.dir, "records"), "none"
	b.NoModel = true
	return b
}

func TestDoctorOnModels(t *testing.T) {
	b := newPatient(t)
	b.diagnose(map[string]Status{"model": Skipped, "records": OK, "policy": OK, "webhook": Skipped, "clients": Warning})

	b.env["AUDITGATE_MODEL"], b.env["AUDITGATE_MODEL_URL"] = "", llmtest.New(t, llmtest.Say(`{"line": 2}`)).URL
	b.diagnose(map[string]Status{"model server": OK, "model": OK, "context": OK, "structured reply": OK})

	server := llmtest.New(t, llmtest.Say("It is line 2."))
	b.env["AUDITGATE_MODEL_URL"] = server.URL
	b.diagnose(map[string]Status{"model": OK, "structured reply": Fault})

	server.Resize(4096, 1)
	b.diagnose(map[string]Status{"context": Warning})

	server.Load("")
	b.diagnose(map[string]Status{"model server": OK, "model": Fault})

	server.Close()
	b.diagnose(map[string]Status{"model server": Fault, "records": OK})
}

func TestDoctorOnFiles(t *testing.T) {
	b := newPatient(t)
	b.write("project/.auditgate.toml", "profle = 'strict'")
	b.write("records/audit_history.db", strings.Repeat("not a database ", 100))
	b.diagnose(map[string]Status{"policy": Fault, "records": Fault})

	b.write("project/.auditgate.toml", "baseline = 'absent'")
	b.env["AUDITGATE_WAIT"] = "soon"
	b.diagnose(map[string]Status{"policy": Fault, "settings": Fault})
}

func TestDoctorOnTheWebhook(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			t.Error("doctor posted")
		}
		w.Header().Set("Content-Type", "application/json")
		if strings.Contains(r.URL.Path, "dead") {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = w.Write([]byte(`{"id": "1"}`))
	}))
	defer server.Close()
	b := newPatient(t)
	b.env["DISCORD_WEBHOOK_URL"] = server.URL + "/api/webhooks/1/hush"
	b.diagnose(map[string]Status{"webhook": OK})
	b.env["DISCORD_WEBHOOK_URL"] += "-dead"
	b.diagnose(map[string]Status{"webhook": Fault})
}

func TestDoctorOnClients(t *testing.T) {
	b := newPatient(t)
	b.setup("codex") // names a program that does not exist
	var err error
	b.Program, err = os.Executable()
	must(t, err)
	for _, client := range []string{"cursor", "gemini", "claude-code"} {
		b.setup(client)
	}
	must(t, os.Remove(filepath.Join(b.Root, ".cursor", "hooks.json")))
	b.write("project/.vscode/mcp.json", `{"servers": {"auditgate": `)
	b.diagnose(
		map[string]Status{
			"codex":       Fault,
			"cursor":      Warning,
			"gemini":      OK,
			"claude-code": OK,
			"vscode":      Fault,
			"clients":     "",
		},
	)

	b.write("project/.claude/settings.json", `{"disableAllHooks": true}`)
	b.setup("claude-code")
	b.diagnose(map[string]Status{"claude-code": Warning})
}
