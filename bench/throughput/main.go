// Command throughput shows how a shared server's reviews a second follow the model
// server's parallelism. The model is a stand-in with a fixed delay, so the figures
// are of auditgate's queueing alone.
//
// Usage: throughput PATH-TO-AUDITGATE
package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
	"golang.org/x/sync/errgroup"

	"github.com/auditgate/auditgate/auditor/review/reviewtest"
	"github.com/auditgate/auditgate/internal/llm/llmtest"
)

const (
	delay   = 200 * time.Millisecond
	callers = 32
	// waves is how many times each slot of the model is filled.
	waves = 10
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: throughput PATH-TO-AUDITGATE")
	}
	fmt.Printf("%d callers of serve --http; a stand-in model that answers in %s\n\n", callers, delay)
	fmt.Println("| Model's slots | Reviews a second | Most possible |\n|--:|--:|--:|")
	for _, slots := range []int{1, 2, 4, 8, 16} {
		rate, err := measure(context.Background(), os.Args[1], slots)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("| %d | %.1f | %.0f |\n", slots, rate, float64(slots)/delay.Seconds())
	}
}

func measure(ctx context.Context, program string, slots int) (float64, error) {
	model := llmtest.Start(func(chat llmtest.Chat) llmtest.Reply {
		time.Sleep(delay)
		return reviewtest.Clean(chat)
	})
	defer model.Close()
	model.Resize(32768, slots)
	agent, stop, err := serve(ctx, program, model.URL)
	if err != nil {
		return 0, err
	}
	defer stop()

	var calls errgroup.Group
	calls.SetLimit(callers)
	began := time.Now()
	for i := range waves * slots {
		calls.Go(func() error { return audit(ctx, agent, i) })
	}
	err = calls.Wait()
	return float64(len(model.Chats())) / time.Since(began).Seconds(), err
}

func audit(ctx context.Context, agent *client.Client, number int) error {
	var request mcp.CallToolRequest
	request.Params.Name = "audit_code"
	request.Params.Arguments = map[string]string{
		"path": fmt.Sprintf("add_%d.py", number),
		"code": fmt.Sprintf("def add(number: int) -> int:\n    return number + %d\n", number),
	}
	reply, err := agent.CallTool(ctx, request)
	if err != nil {
		return err
	}
	if text := mcp.GetTextFromContent(reply.Content[0]); !strings.HasPrefix(text, "STATUS: APPROVED") {
		return fmt.Errorf("unexpected reply: %s", text)
	}
	return nil
}

// serve starts the program in a scratch home, and connects to it.
func serve(ctx context.Context, program, modelURL string) (agent *client.Client, stop func(), err error) {
	address, err := freeAddress()
	if err != nil {
		return nil, nil, err
	}
	home, err := os.MkdirTemp("", "auditgate-bench-")
	if err != nil {
		return nil, nil, err
	}
	token := rand.Text() + rand.Text()
	server := exec.Command(program, "serve", "--http", address, "--root", home)
	server.Env = []string{"AUDITGATE_HOME=" + home, "AUDITGATE_MODEL_URL=" + modelURL, "AUDITGATE_TOKEN=" + token}
	if err := server.Start(); err != nil {
		return nil, nil, errors.Join(err, os.Remove(home))
	}
	stop = func() { _, _, _ = server.Process.Kill(), server.Wait(), os.RemoveAll(home) }
	if agent, err = connect(ctx, "http://"+address, token); err != nil {
		stop()
	}
	return agent, stop, err
}

func freeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}

func connect(ctx context.Context, url, token string) (*client.Client, error) {
	for range 200 {
		if response, err := http.Get(url + "/healthz"); err == nil {
			response.Body.Close()
			break
		}
		time.Sleep(50 * time.Millisecond)
	}
	agent, err := client.NewStreamableHttpClient(url+"/mcp",
		transport.WithHTTPHeaders(map[string]string{"Authorization": "Bearer " + token}))
	if err != nil {
		return nil, err
	}
	var hello mcp.InitializeRequest
	hello.Params.ClientInfo = mcp.Implementation{Name: "throughput", Version: "1"}
	_, err = agent.Initialize(ctx, hello)
	return agent, err
}
