package llm_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/auditgate/auditgate/internal/llm"
	"github.com/auditgate/auditgate/internal/llm/llmtest"
)

// routes is a server's replies by path.
type routes map[string]string

func (r routes) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if body, found := r[request.URL.Path]; found {
		_, _ = io.WriteString(w, body)
	} else {
		http.NotFound(w, request)
	}
}

func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// closedAddress is that of a server of the test's own which has stopped.
func closedAddress() string {
	server := httptest.NewServer(routes{})
	server.Close()
	return server.URL
}

func ollama(running string) routes {
	return routes{
		"/api/version": `{"version":"0.33.0"}`,
		"/api/ps":      `{"models":[` + running + `]}`,
		"/api/tags": `{"models":[{"name":"coder:latest"},{"name":"nomic-embed-text:latest"},{"name":"big:120b-cloud"},
			{"name":"mine:latest","remote_host":"https://elsewhere.test"}]}`,
	}
}

func TestLoadedChoosesOnEveryKindOfServer(t *testing.T) {
	studio := routes{"/api/v1/models": `{"models":[
		{"type":"embedding","key":"e","loaded_instances":[{"id":"e"}]},
		{"type":"llm","key":"idle","max_context_length":99999,"loaded_instances":[]},
		{"type":"llm","key":"p/m","selected_variant":"p/m@q8_0",
			"loaded_instances":[{"id":"p/m:2","config":{"context_length":8192,"parallel":4}}]}]}`}
	oldStudio := routes{"/api/v1/models": `{"error":"Unexpected endpoint"}`, "/api/v0/models": `{"data":[
		{"id":"e","type":"embeddings","state":"loaded"},{"id":"idle","type":"llm","state":"not-loaded"},
		{"id":"v","type":"vlm","state":"loaded","max_context_length":99999}]}`}
	router := routes{
		"/props": `{"default_generation_settings":{"n_ctx":2048},"total_slots":2}`,
		"/v1/models": `{"data":[
		{"id":"a","owned_by":"llamacpp","status":{"value":"unloaded"}},
		{"id":"b","owned_by":"llamacpp","status":{"value":"loaded"}}]}`,
	}
	several := routes{"/v1/models": `{"data":[{"id":"a"},{"id":"b"}]}`}
	for _, test := range []struct {
		server      routes
		named, want string
	}{
		{studio, "", "p/m:2 on LM Studio, 8192 x 4"},
		{studio, "P/M", "p/m:2 on LM Studio, 8192 x 4"},
		{studio, "p/m@q8_0", "p/m:2 on LM Studio, 8192 x 4"},
		{studio, "p/m@q2_k", "is unknown to LM Studio"},
		{studio, "idle", "idle on LM Studio, 4096 x 1"},
		{studio, "e", "is an embedding model"},
		{studio, "typo", "is unknown to LM Studio"},
		{oldStudio, "", "v on LM Studio, 4096 x 1"},
		{ollama(`{"name":"all-minilm:l6"},{"name":"coder:latest","context_length":32768}`), "",
			"coder:latest on Ollama, 32768 x 1"},
		{ollama(`{"name":"odd:1","details":{"family":"nomic-bert"}}`), "", "no local chat model loaded"},
		{ollama(`{"name":"big:120b-cloud"},{"name":"mine:latest"}`), "", "no local chat model loaded"},
		{ollama(""), "", "AUDITGATE_MODEL (coder:latest)"},
		{ollama(""), "coder", "coder:latest on Ollama, 4096 x 1"},
		{ollama(""), "mine", "runs off this machine"},
		{ollama(""), "other:Cloud", "runs off this machine"},
		{router, "", "b on llama-server, 2048 x 2"},
		{routes{"/v1/models": `{"data":[{"id":"m","owned_by":"vllm","max_model_len":32768}]}`}, "",
			"m on vLLM, 32768 x 8"},
		{routes{"/v1/models": `{"data":[{"id":"text-embedding-3"},{"id":"m"}]}`}, "",
			"m on OpenAI-compatible server, 4096 x 1"},
		{several, "", "does not say which model is loaded"},
		{several, "b", "b on OpenAI-compatible server"},
		{routes{"/v1/models": "<html>"}, "", "lists no models"},
	} {
		model, err := llm.New(llm.Options{URL: serve(t, test.server), Model: test.named}).Loaded(t.Context())
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%s on %s, %d x %d", model.Name, model.Server, model.ContextTokens, model.Parallel)
		}
		if !strings.Contains(got, test.want) {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestTheUsualAddressesAreTriedInOrder(t *testing.T) {
	empty := llmtest.New(t, nil)
	empty.Load("")
	relay := serve(t, routes{"/v1/models": `{"data":[{"id":"hosted"}]}`})
	loaded := serve(t, ollama(`{"name":"coder:latest"}`))

	model, err := llm.WithUsualAddresses(llm.Options{}, relay, empty.URL, loaded, llmtest.New(t, nil).URL).
		Loaded(t.Context())
	if err != nil || model.Server != llm.Ollama {
		t.Fatal(model, err)
	}
	if _, err = llm.WithUsualAddresses(llm.Options{}, relay, empty.URL).
		Loaded(t.Context()); !errors.Is(
		err,
		llm.ErrNoModel,
	) {
		t.Errorf("with nothing loaded: %v", err)
	}
	if _, err = llm.WithUsualAddresses(llm.Options{}, closedAddress(), relay).
		Loaded(t.Context()); !errors.Is(
		err,
		llm.ErrNoServer,
	) {
		t.Errorf("with no server: %v", err)
	}
}

func TestParallelOutranksTheServer(t *testing.T) {
	model, err := llm.New(llm.Options{URL: serve(t, ollama(`{"name":"coder:latest"}`)), Parallel: 6}).
		Loaded(t.Context())
	if err != nil || model.Parallel != 6 {
		t.Fatal(model, err)
	}
}

func TestAddresses(t *testing.T) {
	server := llmtest.New(t, nil)
	for _, suffix := range []string{"", "/", "/v1", "/V1/", "/v1 "} {
		if _, err := llm.New(llm.Options{URL: server.URL + suffix}).Loaded(t.Context()); err != nil {
			t.Errorf("%q: %v", suffix, err)
		}
	}
	for _, address := range []string{"user:hunter2@host", "ftp://user:hunter2@host",
		strings.Replace(closedAddress(), "//", "//user:hunter2@", 1)} {
		_, err := llm.New(llm.Options{URL: address}).Loaded(t.Context())
		if err == nil || strings.Contains(err.Error(), "hunter2") ||
			!strings.Contains(err.Error(), "AUDITGATE_MODEL_URL") {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestTheKeyIsSentAndAskedFor(t *testing.T) {
	address := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer right" {
			http.Error(w, `{"error":"Unauthorized"}`, http.StatusUnauthorized)
			return
		}
		routes{"/v1/models": `{"data":[{"id":"m"}]}`}.ServeHTTP(w, r)
	}))
	if _, err := llm.New(llm.Options{URL: address, APIKey: "right"}).Loaded(t.Context()); err != nil {
		t.Error(err)
	}
	if _, err := llm.New(llm.Options{URL: address}).
		Loaded(t.Context()); err == nil ||
		!strings.Contains(err.Error(), "AUDITGATE_API_KEY") {
		t.Error(err)
	}
}
