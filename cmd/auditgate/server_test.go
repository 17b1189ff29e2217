package main

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/auditgate/auditgate/auditor/review/reviewtest"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/llm/llmtest"
)

var soakAudits = flag.Int("soak", 1000, "how many audits the memory test sends through one server")

const teamToken = "a-made-up-token"

// sharedServer starts serve --http on a free port, and returns its base URL.
func (s *sandbox) sharedServer(t *testing.T) (string, *exec.Cmd) {
	t.Helper()
	s.env = append(s.env, "AUDITGATE_TOKEN="+teamToken)
	server := s.command(t.Context(), "serve", "--http", "127.0.0.1:0")
	log, _ := server.StderrPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	line, _ := bufio.NewReader(log).ReadString('\n')
	_, address, found := strings.Cut(strings.TrimSuffix(line, "/mcp\n"), " at ")
	if !found {
		t.Fatalf("the server said %q", line)
	}
	go func() { _, _ = io.Copy(os.Stderr, log) }()
	return address, server
}

func teammate(t *testing.T, address, project string) *client.Client {
	t.Helper()
	headers := map[string]string{"Authorization": "Bearer " + teamToken, "Auditgate-Project": project}
	agent, err := client.NewStreamableHttpClient(address, transport.WithHTTPHeaders(headers))
	if strings.HasSuffix(address, "/sse") {
		agent, err = client.NewSSEMCPClient(address, transport.WithHeaders(headers))
	}
	if err == nil {
		err = agent.Start(t.Context())
	}
	if err == nil {
		_, err = agent.Initialize(t.Context(), mcp.InitializeRequest{})
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = agent.Close() })
	return agent
}

// auditOver gives the zero result for a tool error.
func auditOver(t *testing.T, agent *client.Client, name, code string) (result audit.Result) {
	t.Helper()
	reply, err := agent.CallTool(t.Context(), mcp.CallToolRequest{Params: mcp.CallToolParams{
		Name: "audit_code", Arguments: map[string]string{"code": code, "path": name},
	}})
	if err == nil && !reply.IsError {
		err = json.Unmarshal(reply.RawStructuredContent, &result)
	}
	if err != nil {
		t.Error(err)
	}
	return result
}

func TestTheSharedServerAdmitsOnlyTheTeam(t *testing.T) {
	address, _ := newSandbox(t).sharedServer(t)
	for _, test := range []struct {
		path, token, origin string
		status              int
	}{
		{"/healthz", "", "", http.StatusOK},
		{"/mcp", "", "", http.StatusUnauthorized},
		{"/sse", "wrong", "", http.StatusUnauthorized},
		{"/message", "", "", http.StatusUnauthorized},
		{"/sse", teamToken, "https://elsewhere.example", http.StatusForbidden},
		{"/sse", teamToken, address, http.StatusOK},
	} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, address+test.path, nil)
		request.Header.Set("Authorization", "Bearer "+test.token)
		request.Header.Set("Origin", test.origin)
		reply, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if _ = reply.Body.Close(); reply.StatusCode != test.status {
			t.Errorf("%+v gave %d", test, reply.StatusCode)
		}
	}
}

func TestTeammatesKeepTheirOwnAttemptsOnEitherTransport(t *testing.T) {
	box := newSandbox(t)
	box.write(t, "saved.py", "eval('1')\n")
	address, _ := box.sharedServer(t)
	for _, test := range []struct {
		path, project string
		attempt       int
	}{{"/mcp", "shop", 1}, {"/sse", "shop", 2}, {"/sse", "wiki", 1}} {
		agent := teammate(t, address+test.path, test.project)
		if result := auditOver(t, agent, "app.py", "eval('1')"); result.Attempt != test.attempt {
			t.Errorf("%+v got %+v", test, result)
		}
		if result := auditOver(t, agent, "saved.py", ""); result.Status != "" {
			t.Errorf("a file was read by path: %+v", result)
		}
	}
}

func TestAStoppingServerTellsWaitingCallsToRetry(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be sent an interrupt")
	}
	asked := make(chan struct{}, 1)
	model := llmtest.New(t, func(chat llmtest.Chat) llmtest.Reply {
		asked <- struct{}{}
		<-chat.Context.Done()
		return llmtest.Reply{}
	})
	address, server := sandboxWithModel(t, model.URL).sharedServer(t)
	teammate(t, address+"/sse", "an idle stream")
	go func() {
		<-asked
		_ = server.Process.Signal(os.Interrupt)
	}()
	if result := auditOver(t, teammate(t, address+"/mcp", "shop"), "app.py", "x = 1"); result.Next != audit.Retry {
		t.Errorf("got %+v", result)
	}
	if err := server.Wait(); err != nil {
		t.Errorf("the server ended with %v", err)
	}
}

func TestReviewsRunAsManyAtOnceAsTheModelServerTakes(t *testing.T) {
	const parallel = 4
	var arrivals sync.WaitGroup
	arrivals.Add(parallel)
	model := llmtest.New(t, func(chat llmtest.Chat) llmtest.Reply {
		arrivals.Done()
		arrivals.Wait()
		return reviewtest.Clean(chat)
	})
	model.Resize(32768, parallel)
	address, _ := sandboxWithModel(t, model.URL).sharedServer(t)
	var team sync.WaitGroup
	for n := range parallel {
		agent := teammate(t, address+"/mcp", fmt.Sprint(n))
		team.Go(func() {
			if result := auditOver(t, agent, "app.py", fmt.Sprintf("x = %d", n)); result.Status != audit.Approved {
				t.Errorf("got %+v", result)
			}
		})
	}
	team.Wait()
}

// Resident memory counts what the C parsers hold too.
func TestMemoryStaysFlat(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it reads /proc")
	}
	address, server := newSandbox(t).sharedServer(t)
	sources := map[string]string{
		"a.py": "def f%d(xs: list[int]) -> int:\n    return sum(x for x in xs if x)\n",
		"b.ts": "export function f%d(a: number) { return eval(`${a}`); }\n",
		"c.go": "func f%d(a int) int { return a + 1 }\n",
		"d.py": "def f%d(:\n",
	}
	residentAfter := func(audits int) (pages int) {
		var team sync.WaitGroup
		for name, source := range sources {
			agent := teammate(t, address+"/mcp", "soak")
			team.Go(func() {
				for n := range audits / len(sources) {
					var code strings.Builder
					for line := range 40 {
						fmt.Fprintf(&code, source, 100*n+line)
					}
					if auditOver(t, agent, name, code.String()).ID == "" {
						t.Error("an audit was not answered")
					}
				}
			})
		}
		team.Wait()
		usage, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", server.Process.Pid))
		if _, err := fmt.Sscan(string(usage), new(int), &pages); err != nil {
			t.Fatal(err)
		}
		return pages * os.Getpagesize() >> 20
	}
	warm, late := residentAfter(*soakAudits/5), residentAfter(*soakAudits*4/5)
	t.Logf("%d MB after a fifth of %d audits, %d MB after all", warm, *soakAudits, late)
	if late > warm+max(24, warm/4) {
		t.Error("memory grew")
	}
}
