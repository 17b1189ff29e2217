package main

import (
	"bufio"
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/store"
)

var recordKills = flag.Int("kills", 12,
	"how many times TestKillsLoseNoAnsweredAudit kills the server; the full count is 200")

// recordsBox is a sandbox in which a test looks at the records.
type recordsBox struct {
	*sandbox
	t *testing.T
}

func newRecordsBox(t *testing.T) recordsBox {
	t.Parallel()
	box := recordsBox{newSandbox(t), t}
	box.write(t, "app.py", "LIMIT = 1\n")
	return box
}

func (b recordsBox) check(err error) {
	b.t.Helper()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		b.t.Fatalf("%v: %s", err, exit.Stderr)
	} else if err != nil {
		b.t.Fatal(err)
	}
}

func (b recordsBox) output(args ...string) []byte {
	b.t.Helper()
	output, err := b.command(b.t.Context(), args...).Output()
	b.check(err)
	return output
}

// ids returns the id in each line of JSON.
func (b recordsBox) ids(lines []byte) []string {
	b.t.Helper()
	var ids []string
	for line := range bytes.Lines(lines) {
		var result audit.Result
		b.check(json.Unmarshal(line, &result))
		ids = append(ids, result.ID)
	}
	return ids
}

func (b recordsBox) audit() []string { return b.ids(b.output("audit", "app.py", "--format", "json")) }

func (b recordsBox) databasePath() string { return filepath.Join(b.home, "audit_history.db") }

// logged fails on a half-written file.
func (b recordsBox) logged() []string {
	b.t.Helper()
	entries, err := os.ReadDir(filepath.Join(b.home, "audit_logs"))
	b.check(err)
	var ids []string
	for _, entry := range entries {
		document, err := os.ReadFile(filepath.Join(b.home, "audit_logs", entry.Name()))
		b.check(err)
		var record audit.Record
		b.check(json.Unmarshal(document, &record))
		ids = append(ids, record.ID)
	}
	return ids
}

// wantRecorded checks that rows and files match and hold the answered audits, and returns their number.
func (b recordsBox) wantRecorded(answered []string) int {
	b.t.Helper()
	rows := b.ids(b.output("history", "--limit", "0", "--format", "json"))
	slices.Sort(rows)
	if diff := cmp.Diff(rows, b.logged()); diff != "" {
		b.t.Fatalf("rows and files differ:\n%s", diff)
	}
	for _, id := range answered {
		if _, found := slices.BinarySearch(rows, id); !found {
			b.t.Fatalf("the answered audit %s is lost", id)
		}
	}
	if left, _ := os.ReadDir(filepath.Join(b.home, "staging")); len(left) > 0 {
		b.t.Errorf("left in staging: %v", left)
	}
	if verdict := b.query("PRAGMA integrity_check"); verdict != "ok" {
		b.t.Error(verdict)
	}
	return len(rows)
}

func (b recordsBox) query(statement string) (answer string) {
	db, err := sql.Open("sqlite3", b.databasePath())
	b.check(err)
	defer db.Close()
	if err := db.QueryRow(statement).Scan(&answer); !errors.Is(err, sql.ErrNoRows) {
		b.check(err)
	}
	return answer
}

// contents returns the database and the logs, by path.
func (b recordsBox) contents() map[string]string {
	files := map[string]string{}
	b.check(filepath.WalkDir(b.home, func(path string, _ fs.DirEntry, err error) error {
		if extension := filepath.Ext(path); err == nil && (extension == ".db" || extension == ".json") {
			var content []byte
			content, err = os.ReadFile(path)
			files[path] = string(content)
		}
		return err
	}))
	return files
}

// wantRefusal checks that a command gives no verdict, names the fault and changes no record.
func (b recordsBox) wantRefusal(command *exec.Cmd, want string) {
	b.t.Helper()
	before := b.contents()
	output, _ := command.CombinedOutput()
	text := string(output)
	if command.ProcessState.ExitCode() != 2 || !strings.Contains(text, want) || !strings.Contains(text, b.home) ||
		strings.Contains(text, "APPROVED") {
		b.t.Errorf("%v: %v, and wanted %q in: %s", command.Args, command.ProcessState, want, text)
	}
	if !cmp.Equal(before, b.contents()) {
		b.t.Errorf("%v changed the records", command.Args)
	}
}

// auditUntilKilled calls audit_code without a pause, and kills the server a while after its first answer.
func (b recordsBox) auditUntilKilled(delay time.Duration) (answered []string) {
	ctx, kill := context.WithCancel(b.t.Context())
	defer kill()
	server := b.command(ctx, "serve")
	requests, err := server.StdinPipe()
	b.check(err)
	replies, err := server.StdoutPipe()
	b.check(err)
	b.check(server.Start())
	fmt.Fprintln(requests, `{"jsonrpc":"2.0","id":0,"method":"initialize",`+
		`"params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`)
	for lines := bufio.NewReader(replies); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			break
		}
		var reply struct {
			ID     int
			Result struct{ StructuredContent audit.Result }
		}
		b.check(json.Unmarshal(line, &reply))
		if reply.ID == 1 {
			time.AfterFunc(delay, kill)
		}
		if reply.ID > 0 {
			answered = append(answered, reply.Result.StructuredContent.ID)
		}
		const request = `{"jsonrpc":"2.0","id":%d,"method":"tools/call",` +
			`"params":{"name":"audit_code","arguments":{"code":"ROUND = %[1]d\n"}}}`
		fmt.Fprintf(requests, request+"\n", reply.ID+1)
	}
	if err := server.Wait(); ctx.Err() == nil {
		b.t.Errorf("the server ended by itself: %v", err)
	}
	return answered
}

// Two servers share the home, so that each heals while the other writes.
func TestKillsLoseNoAnsweredAudit(t *testing.T) {
	box := newRecordsBox(t)
	var answered [2][]string
	var group sync.WaitGroup
	for server := range answered {
		group.Go(func() {
			chance := rand.New(rand.NewPCG(1, uint64(server)))
			for range *recordKills / 2 {
				answered[server] = append(answered[server], box.auditUntilKilled(time.Duration(chance.Int64N(50e6)))...)
			}
		})
	}
	group.Wait()
	box.logged()
	all := slices.Concat(answered[:]...)
	t.Logf("%d kills, %d answered audits, %d recorded", *recordKills, len(all), box.wantRecorded(all))
}

func TestKilledPruneLeavesBothRecordsAlike(t *testing.T) {
	box := newRecordsBox(t)
	for n := range 700 {
		box.write(t, fmt.Sprintf("many/m%d.py", n), "LIMIT = 1\n")
	}
	first := box.ids(box.output("audit", "many", "--format", "json"))[0]
	prune := box.command(t.Context(), "prune", "--older-than", "0s")
	box.check(prune.Start())
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if _, err := os.Stat(filepath.Join(box.home, "audit_logs", first+".json")); err != nil {
			break
		}
	}
	t.Log(prune.Process.Kill(), prune.Wait(), "left", box.wantRecorded(nil))
}

func TestSixteenProcessesShareANewHome(t *testing.T) {
	box := newRecordsBox(t)
	var outputs [16][]byte
	var errs [16]error
	var group sync.WaitGroup
	for n := range outputs {
		group.Go(func() {
			outputs[n], errs[n] = box.command(t.Context(), "audit", "app.py", "--format", "json").Output()
		})
	}
	group.Wait()
	box.check(errors.Join(errs[:]...))
	if recorded := box.wantRecorded(box.ids(slices.Concat(outputs[:]...))); recorded != len(outputs) {
		t.Errorf("%d audits were recorded", recorded)
	}
}

func TestDamagedDatabaseIsKeptAndCanBeRebuilt(t *testing.T) {
	const page = 4096
	for name, damage := range map[string]func([]byte) []byte{
		"not a database": func([]byte) []byte { return bytes.Repeat([]byte("notes\n"), 1000) },
		"cut short":      func(db []byte) []byte { return db[:2*page+100] },
		"scribbled on": func(db []byte) []byte {
			return append(db[:page], bytes.Repeat([]byte{0xAB}, len(db)-page)...)
		},
	} {
		t.Run(name, func(t *testing.T) {
			box := newRecordsBox(t)
			answered := box.audit()
			box.check(os.WriteFile(box.databasePath(), damage([]byte(box.contents()[box.databasePath()])), 0o600))
			for _, args := range [][]string{{"audit", "app.py"}, {"history"}, {"prune", "--older-than", "0s"}} {
				box.wantRefusal(box.command(t.Context(), args...), "is damaged: restore it from a backup")
			}
			box.check(os.Rename(box.databasePath(), filepath.Join(box.root, "damaged.db")))
			box.wantRecorded(append(answered, box.audit()...))
		})
	}
}

func TestNewerDatabaseIsRefusedUntouched(t *testing.T) {
	box := newRecordsBox(t)
	box.audit()
	box.query("PRAGMA user_version = 9999")
	box.query("PRAGMA journal_mode = DELETE")
	for _, args := range [][]string{{"audit", "app.py"}, {"history"}, {"prune", "--older-than", "0s"}} {
		box.wantRefusal(box.command(t.Context(), args...), "upgrade auditgate")
	}
}

// The homes under testdata were written by earlier versions, and are never regenerated.
func TestEarlierHomesOpenWhole(t *testing.T) {
	homes, _ := filepath.Glob(filepath.Join("testdata", "homes", "v*"))
	if len(homes) == 0 {
		t.Fatal("there are no homes")
	}
	for _, home := range homes {
		t.Run(filepath.Base(home), func(t *testing.T) {
			box := newRecordsBox(t)
			box.check(os.CopyFS(box.home, os.DirFS(home)))
			ids := box.logged()
			if recorded := box.wantRecorded(ids); recorded != 5 {
				t.Errorf("%d audits are listed", recorded)
			}
			for _, id := range ids {
				document, err := os.ReadFile(filepath.Join(home, "audit_logs", id+".json"))
				box.check(err)
				var written, shown map[string]any
				box.check(json.Unmarshal(document, &written))
				box.check(json.Unmarshal(box.output("show", id, "--format", "json"), &shown))
				for field, value := range written {
					if diff := cmp.Diff(value, shown[field]); diff != "" {
						t.Errorf("%s of %s:\n%s", field, id, diff)
					}
				}
			}
			printed := string(box.output("show", ids[0][28:]))
			if !strings.Contains(printed, "Zoë <b> 雪") || !strings.Contains(printed, "parse.py:3: critical") {
				t.Errorf("show printed:\n%s", printed)
			}
			if pairs := box.output("export", "--format", "dpo"); bytes.Count(pairs, []byte("\n")) != 1 {
				t.Errorf("export printed:\n%s", pairs)
			}
			rows := box.output("history", "--stage", "sentinel", "--path", "parse.py", "--format", "json")
			if !bytes.Contains(rows, []byte(`"paths":["parse.py"],"rejected_by":["sentinel"]`)) {
				t.Errorf("history printed:\n%s", rows)
			}
			box.wantEarlierState()
			box.wantRecorded(box.audit())
		})
	}
}

// wantEarlierState checks what each of those homes holds beside its audits.
func (b recordsBox) wantEarlierState() {
	ctx := b.t.Context()
	records, err := store.Open(ctx, b.home)
	b.check(err)
	defer records.Close()
	attempts, attemptsErr := records.Attempts(ctx, audit.Task{Project: "/home/user/shop", Name: "open"})
	_, cached, cacheErr := records.CacheGet(ctx, "example")
	cursor, cursorErr := records.Cursor(ctx, "feed", 0)
	b.check(errors.Join(attemptsErr, cacheErr, cursorErr))
	if attempts.Spent != 1 || !cached || cursor != 2 {
		b.t.Errorf("attempts %+v, cached %v, cursor %d", attempts, cached, cursor)
	}
}
