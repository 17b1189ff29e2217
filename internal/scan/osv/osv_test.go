package osv

import (
	"archive/zip"
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project/deps"
)

func export(t testing.TB, records ...string) []byte {
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for i, text := range records {
		file, err := archive.Create(fmt.Sprintf("%d.json", i))
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(file, text)
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return content.Bytes()
}

// serve answers every request with the content, and records what was asked for.
func serve(t testing.TB, content *[]byte) (Database, *[]string) {
	var asked []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked = append(asked, r.URL.String())
		_, _ = w.Write(*content)
	}))
	t.Cleanup(server.Close)
	return Database{URL: server.URL, CacheDir: t.TempDir()}, &asked
}

func recordOf(id, ecosystem, name, events, more string) string {
	return fmt.Sprintf(`{"id":%q,%s"affected":[{"package":{"ecosystem":%q,"name":%q},`+
		`"ranges":[{"type":"ECOSYSTEM","events":[%s]}]}]}`, id, more, ecosystem, name, events)
}

func TestRanges(t *testing.T) {
	const two = `{"fixed":"2.5.0"},{"introduced":"2.0.0"},{"introduced":"0"},{"fixed":"1.10.0"}`
	for _, c := range []struct {
		ecosystem             deps.Ecosystem
		events, version, want string
	}{
		{deps.NPM, two, "1.9.0", "1.10.0"}, {deps.NPM, two, "1.10.0", "clear"}, {deps.NPM, two, "2.0.0", "2.5.0"},
		{deps.NPM, two, "2.5.0-rc.1", "2.5.0"}, {deps.NPM, two, "3.0.0", "clear"},
		{deps.PyPI, `{"introduced":"1.0"},{"last_affected":"1.2"}`, "1.2.0", ""},
		{deps.PyPI, `{"introduced":"1.0"},{"last_affected":"1.2"}`, "1.2.post1", "clear"},
		{deps.PyPI, `{"introduced":"1.0"},{"fixed":"1.2"}`, "1.0rc1", "clear"},
		{deps.Crates, `{"introduced":"0.0.0-0"},{"limit":"1.0.0"}`, "1.0.0", "clear"},
		{deps.Crates, `{"introduced":"0.0.0-0"},{"limit":"1.0.0"}`, "0.9.0", ""},
		{
			deps.Go, `{"introduced":"0"},{"fixed":"0.0.0-20220314234659-1baeb1ce4c0b"}`,
			"v0.0.0-20210101000000-abcdefabcdef", "0.0.0-20220314234659-1baeb1ce4c0b",
		},
		{deps.Go, `{"introduced":"0"},{"fixed":"20.10.1+incompatible"}`, "v20.10.1+incompatible", "clear"},
	} {
		database, _ := serve(t, new(export(t, recordOf("A", string(c.ecosystem), "p", c.events, ""))))
		installed := deps.Dependency{Ecosystem: c.ecosystem, Name: "p", Version: c.version}
		outcome := database.Check(t.Context(), []deps.Dependency{installed})
		got := "clear"
		for _, vulnerability := range outcome.Vulnerabilities {
			got = vulnerability.FixedIn
		}
		if got != c.want || outcome.Gaps != nil {
			t.Errorf("%s in %s: got %q, want %q; gaps %v", c.version, c.events, got, c.want, outcome.Gaps)
		}
	}
}

const always = `{"introduced":"0"}`

var pinned = []deps.Dependency{
	{Ecosystem: deps.PyPI, Name: "Py_YAML", Version: "5.3", Path: "requirements.txt", Line: 2},
}

func TestAliasesMergeAndWithdrawnRecordsAreLeftOut(t *testing.T) {
	database, asked := serve(t, new(export(
		t,
		recordOf("PYSEC-1", "PyPI", "py-yaml", always+`,{"fixed":"5.4"}`, `"aliases":["CVE-1"],`),
		recordOf("GHSA-1", "PyPI", "Py.YAML", always,
			`"aliases":["CVE-1"],"summary":"runs code","database_specific":{"severity":"CRITICAL"},`),
		recordOf("GHSA-2", "PyPI", "py-yaml", always, `"withdrawn":"2024-01-01T00:00:00Z",`),
		recordOf("GHSA-3", "npm", "py-yaml", always, ""),
		`{"id":"PYSEC-2","affected":[{"package":{"ecosystem":"PyPI","name":"py-yaml"},"versions":["5.3.0"]}]}`,
		"not JSON",
	)))
	outcome := database.Check(t.Context(), append(pinned, deps.Dependency{Ecosystem: deps.PyPI, Name: "flask"}))
	got := slices.Concat(outcome.Gaps, *asked)
	for _, vulnerability := range outcome.Vulnerabilities {
		finding := vulnerability.Finding()
		got = append(got, fmt.Sprintf("%s %s; %s", finding.Severity, finding.Message, vulnerability.FixedIn))
	}
	want := []string{
		"PyPI packages: the export has malformed records (1)",
		"PyPI packages with no pinned or locked release: flask",
		"/PyPI/all.zip",
		"critical Py_YAML 5.3 has GHSA-1 (CVE-1): runs code; 5.4",
		"medium Py_YAML 5.3 has PYSEC-2; ",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestCache(t *testing.T) {
	content := export(t, recordOf("A", "PyPI", "py-yaml", always, ""))
	database, asked := serve(t, &content)
	expect := func(offline bool, requests, found int, gap string) {
		t.Helper()
		database.Offline = offline
		outcome := database.Check(t.Context(), pinned)
		gaps := strings.Join(outcome.Gaps, "\n")
		if len(*asked) != requests || len(outcome.Vulnerabilities) != found || !strings.Contains(gaps, gap) ||
			gap == "" && gaps != "" {
			t.Fatalf("%d requests, %+v", len(*asked), outcome)
		}
	}
	expect(true, 0, 0, "offline, and no export is cached")
	expect(false, 1, 1, "")
	expect(false, 1, 1, "")
	cached, _ := filepath.Glob(filepath.Join(database.CacheDir, "*"))
	if len(cached) != 1 || os.Chtimes(cached[0], time.Time{}, time.Now().Add(-2*freshFor)) != nil {
		t.Fatalf("the cache holds %v", cached)
	}
	expect(true, 1, 1, "advisories newer than")
	content = content[:len(content)/2]
	expect(false, 2, 1, "could not be read")
}

func TestSeverity(t *testing.T) {
	const v4 = "CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:N/VI:N/VA:H/SC:N/SI:N/SA:N"
	for _, c := range []struct {
		id, vector, word string
		want             audit.Severity
	}{
		{"MAL-1", "", "", audit.Critical}, {"A", v4, "", audit.High}, {"A", v4, "MODERATE", audit.Medium},
		{"A", "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H", "LOW", audit.Critical}, {"A", "CVSS:3.1/AV:?", "", ""},
		{"A", "CVSS:3.0/AV:N/AC:L/PR:N/UI:R/S:C/C:L/I:L/A:N", "", audit.Medium},
	} {
		if got := severityOf(c.id, []rating{{Score: c.vector}}, c.word); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

// BenchmarkExport uses a made-up export of 250,000 records of 1.3 KB.
func BenchmarkExport(b *testing.B) {
	records := make([]string, 250_000)
	for i := range records {
		records[i] = recordOf(fmt.Sprint("MAL-", i), "PyPI", fmt.Sprint("p", i), always,
			`"summary":"Malicious code","details":"`+strings.Repeat(fmt.Sprintf("word%06d ", i), 100)+`",`)
	}
	database, _ := serve(b, new(export(b, records...)))
	for _, name := range []string{"download", "cached"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if name == "download" {
					database.CacheDir = filepath.Join(database.CacheDir, "next")
				}
				if outcome := database.Check(b.Context(), pinned); outcome.Checked != 1 {
					b.Fatal(outcome)
				}
			}
		})
	}
}
