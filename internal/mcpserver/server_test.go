package mcpserver

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/auditgate/auditgate/auditor/review/reviewtest"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/llm/llmtest"
)

var update = flag.Bool("update", false, "rewrite the tool snapshots")

// wire is a client that speaks raw lines, so that a test sees what is really sent.
type wire struct {
	t   *testing.T
	in  io.Writer
	out *bufio.Reader
}

// connect starts a server on stdio. The library allows one at a time.
func connect(t *testing.T, options Options, capabilities string) wire {
	t.Helper()
	options.Settings.Home, options.Log = t.TempDir(), io.Discard
	if options.Settings.ModelURL == "" {
		options.Settings.Model = "none"
	}
	if options.Toolsets == nil {
		options.Toolsets = []string{"gate"}
	}
	server, err := New(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	requests, in := io.Pipe()
	out, replies := io.Pipe()
	ended := make(chan error)
	go func() { ended <- server.ServeStdio(context.Background(), requests, replies) }()
	t.Cleanup(func() {
		if err := errors.Join(in.Close(), out.Close(), <-ended, server.Close()); err != nil {
			t.Error(err)
		}
	})
	w := wire{t, in, bufio.NewReader(out)}
	w.ask(`"id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18",` +
		`"capabilities":{` + capabilities + `},"clientInfo":{"name":"t","version":"1"}}`)
	return w
}

func (w wire) ask(members string) string {
	w.t.Helper()
	go fmt.Fprintf(w.in, `{"jsonrpc":"2.0",%s}`+"\n", members)
	return w.next()
}

func (w wire) next() string {
	w.t.Helper()
	line, err := w.out.ReadString('\n')
	if err != nil {
		w.t.Fatal(err)
	}
	return line
}

func (w wire) call(tool, arguments string) string {
	w.t.Helper()
	return w.ask(fmt.Sprintf(`"id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}`, tool, arguments))
}

func expect(t *testing.T, reply string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(reply, part) {
			t.Errorf("%s is not in %.600s", part, reply)
		}
	}
}

// Agents depend on each tool's schema and description.
func TestToolSnapshots(t *testing.T) {
	for _, toolset := range []string{"gate", "repo", "files"} {
		t.Run(toolset, func(t *testing.T) {
			var reply struct{ Result json.RawMessage }
			w := connect(t, Options{Root: t.TempDir(), Toolsets: []string{toolset}}, "")
			listed := w.ask(`"id":1,"method":"tools/list"`)
			if err := json.Unmarshal([]byte(listed), &reply); err != nil {
				t.Fatal(err)
			}
			if toolset == "gate" && len(reply.Result) > 3000 {
				t.Errorf("the gate's tools take %d bytes, which may pass 1,000 tokens", len(reply.Result))
			}
			got, _ := json.MarshalIndent(reply.Result, "", "  ")
			file := filepath.Join("testdata", toolset+".json")
			if *update {
				_ = os.WriteFile(file, got, 0o644)
			}
			want, _ := os.ReadFile(file)
			if diff := cmp.Diff(string(want), string(got)); diff != "" {
				t.Errorf("if the change is meant, run this test with -update:\n%s", diff)
			}
		})
	}
}

func TestWrongCallsAreToolErrors(t *testing.T) {
	w := connect(t, Options{Root: t.TempDir()}, "")
	expect(t, w.call("audit_code", `{"code":"x = 1","goal":"g"}`),
		`"isError":true`, `unknown field \"goal\"`, "task_goal")
	expect(t, w.call("audit_code", `{"code":7}`), `"isError":true`, `\"code\" is a JSON number`)
	expect(t, w.call("audit_code", `{"code":" \n"}`), `"isError":true`, "empty")
	expect(t, w.call("audit_code", `{"path":"../x.py"}`), `"isError":true`, "outside")
	expect(t, w.call("plan_architecture", `{}`), `"isError":true`, "spec")
	expect(t, w.call("audit_code", `{"code":"x = 1","strict_rules":["a","b"],"path":null}`), "STATUS: APPROVED")
}

func TestOneFileIsOneTaskHoweverItIsNamed(t *testing.T) {
	root, _ := filepath.EvalSymlinks(t.TempDir())
	w := connect(t, Options{Root: root}, "")
	for i, name := range []string{"src/a.py", "./src/../src/a.py", filepath.Join(root, "src", "a.py")} {
		expect(t, w.call("audit_code", fmt.Sprintf(`{"code":"eval(x)","path":%q}`, name)),
			fmt.Sprintf("attempt %d of 5", i+1))
	}
	expect(t, w.call("audit_history", `{"path":"src/a.py","limit":1.0}`), "REJECTED src/a.py attempt 3")
}

func TestTheClientsRootIsUsedAsItChanges(t *testing.T) {
	w := connect(t, Options{DefaultRoot: t.TempDir()}, `"roots":{}`)
	for code, want := range map[string]string{"eval('1')\n": "a.py:1 [dynamic-code]", "A = 1\n": "APPROVED"} {
		root := t.TempDir()
		if err := os.WriteFile(filepath.Join(root, "a.py"), []byte(code), 0o644); err != nil {
			t.Fatal(err)
		}
		var question struct{ ID json.Number }
		if err := json.Unmarshal([]byte(w.call("audit_code", `{"path":"a.py"}`)), &question); err != nil {
			t.Fatal(err)
		}
		address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(root), "/")}
		expect(t, w.ask(fmt.Sprintf(`"id":%s,"result":{"roots":[{"uri":%q}]}`, question.ID, &address)), want)
	}
}

func TestARecordNamesItsClient(t *testing.T) {
	w := connect(t, Options{DefaultRoot: t.TempDir()}, "")
	w.call("audit_code", `{"code":"A = 1","path":"a.py"}`)
	expect(t, w.call("audit_history", `{}`), `"client":"t","paths":["a.py"]`)
}

func TestAMessagePastTheLimitIsAnsweredAndTheServerGoesOn(t *testing.T) {
	w := connect(t, Options{Root: t.TempDir()}, "")
	code := strings.Repeat("x", maxMessageBytes)
	huge := `"method":"tools/call","params":{"name":"audit_code","arguments":{"code":"` + code + `"}}`
	expect(t, w.ask(`"id":7,`+huge), `"id":7`, "the limit is")
	expect(t, w.ask(huge+`,"id":"last"`), `"id":"last"`, "the limit is")
	expect(t, w.call("audit_code", `{"code":"x = 1"}`), "STATUS: APPROVED")
}

func TestASlowReviewReportsProgressAndSurvivesACancel(t *testing.T) {
	release := make(chan struct{})
	model := llmtest.New(t, func(chat llmtest.Chat) llmtest.Reply {
		<-release
		return reviewtest.Clean(chat)
	})
	w := connect(t, Options{Root: t.TempDir(), Settings: config.Settings{ModelURL: model.URL, Wait: time.Minute}}, "")
	notice := w.ask(`"id":5,"method":"tools/call",` +
		`"params":{"name":"audit_code","arguments":{"code":"x = 1"},"_meta":{"progressToken":"p"}}`)
	expect(t, notice, "notifications/progress", `"progressToken":"p"`)
	reply := w.ask(`"method":"notifications/cancelled","params":{"requestId":5}`)
	for strings.Contains(reply, "notifications/progress") {
		reply = w.next()
	}
	expect(t, reply, `"isError":true`)
	close(release)
	if expect(t, w.call("audit_code", `{"code":"x = 1"}`), "STATUS: APPROVED"); len(model.Chats()) != 1 {
		t.Errorf("the model was asked %d times", len(model.Chats()))
	}
}
