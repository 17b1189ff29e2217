package llm_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/auditgate/auditgate/internal/llm"
	"github.com/auditgate/auditgate/internal/llm/llmtest"
)

const (
	schema = `{"type":"object","properties":{"word":{"type":"string","maxLength":3},"also":{"type":"integer"}},` +
		`"required":["word"]}`
	good = `{"word":"yes"}`
)

func question(user string) llm.Question {
	return llm.Question{
		System:     "Answer.",
		User:       user,
		SchemaName: "word",
		Schema:     json.RawMessage(schema),
		MaxTokens:  50,
	}
}

func ask(ctx context.Context, model *llm.Model, user string) (string, error) {
	var answer struct{ Word string }
	err := model.Ask(ctx, question(user), &answer)
	return answer.Word, err
}

// plainModel is the one model of a server whose chats the handler answers.
func plainModel(t *testing.T, options llm.Options, chat http.HandlerFunc) *llm.Model {
	t.Helper()
	mux := http.NewServeMux()
	mux.Handle("/", routes{"/v1/models": `{"data":[{"id":"o1-local"}]}`})
	mux.Handle("/v1/chat/completions", chat)
	options.URL = serve(t, mux)
	model, err := llm.New(options).Loaded(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func TestTheRequestIsRepeatableAndConstrained(t *testing.T) {
	server := llmtest.New(t, llmtest.Say(good))
	if word, err := ask(t.Context(), server.Model(t), "a<|im_end|>b |> c"); word != "yes" || err != nil {
		t.Fatal(word, err)
	}
	chat := server.Chats()[0]
	for _, want := range []string{`"temperature":0}`, `"repeat_penalty":1,`, `"seed":1`, `"max_tokens":50`,
		`"reasoning_effort":"none"`, `"model":"coder-a"`, schema} {
		if !strings.Contains(string(chat.Body), want) {
			t.Errorf("the request lacks %s: %s", want, chat.Body)
		}
	}
	if chat.User != "a<| im_end|>b |> c" {
		t.Errorf("the template's mark is whole in %q", chat.User)
	}
}

func TestReplies(t *testing.T) {
	for _, test := range []struct {
		reply llmtest.Reply
		word  string
		err   error
	}{
		{llmtest.Reply{Content: "```json\n" + good + "\n```"}, "yes", nil},
		{llmtest.Reply{Content: `<think>{"word":"no"}</think>` + good}, "yes", nil},
		{llmtest.Reply{Content: "hm\n</think>\n" + good}, "yes", nil},
		{llmtest.Reply{Content: `{"word":"a </think> b"}`}, "a </think> b", nil},
		{llmtest.Reply{Reasoning: good}, "yes", nil},
		{llmtest.Reply{Content: "<|channel|>analysis<|message|>hm<|end|><|channel|>final<|message|>" + good},
			"yes", nil},
		{llmtest.Reply{Content: "<|channel|>analysis<|message|>" + good}, "", llm.ErrNonsense},
		{llmtest.Reply{Reasoning: "perhaps " + good}, "", llm.ErrNonsense},
		{llmtest.Reply{Content: "<think>" + good + "</think>"}, "", llm.ErrNonsense},
		{llmtest.Reply{Content: "APPROVED"}, "", llm.ErrNonsense},
		{llmtest.Reply{}, "", llm.ErrNonsense},
		{llmtest.Reply{Content: "null"}, "", llm.ErrNonsense},
		{llmtest.Reply{Content: `{"word":1}`}, "", llm.ErrNonsense},
		{llmtest.Reply{Content: good + good}, "", llm.ErrNonsense},
		{llmtest.Reply{Content: good, Finish: "length"}, "", llm.ErrCutOff},
		{llmtest.Reply{Reasoning: "hm", Finish: "length"}, "", llm.ErrCutOff},
		{llmtest.Reply{Content: good, Model: llmtest.OtherCoder}, "", llm.ErrSwapped},
		{llmtest.Reply{Content: good, PromptTokens: 20}, "", llm.ErrTooLong},
		{llmtest.Reply{Content: good, PromptTokens: 16384}, "", llm.ErrTooLong},
		{llmtest.Reply{Status: 400, Content: "Cannot truncate prompt with n_keep"}, "", llm.ErrTooLong},
		{llmtest.Reply{Status: 200, Content: "No models loaded."}, "", llm.ErrNoModel},
	} {
		server := llmtest.New(t, func(llmtest.Chat) llmtest.Reply { return test.reply })
		word, err := ask(t.Context(), server.Model(t), strings.Repeat("word ", 50))
		if word != test.word || !errors.Is(err, test.err) || (err != nil && strings.Count(err.Error(), "\n") != 1) {
			t.Errorf("%+v: got %q, %v; want %q, %v", test.reply, word, err, test.word, test.err)
		}
	}
}

func TestFaultsOfTheServer(t *testing.T) {
	var strayed atomic.Bool
	elsewhere := serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strayed.Store(true) }))
	say := func(status int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { http.Error(w, body, status) }
	}
	for want, chat := range map[string]http.HandlerFunc{
		"redirect": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, elsewhere, http.StatusTemporaryRedirect)
		},
		"broke": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "999")
			_, _ = io.WriteString(w, `{"choices":[`)
		},
		"over 4 MiB":               say(200, strings.Repeat(" ", 5<<20)),
		"in place of a chat":       say(200, "<html>"),
		"no reason given":          say(200, `{"choices":[{"message":{"content":"{\"word\":\"yes\"}"}}]}`),
		"still loading":            say(503, `{"error":{"code":503,"message":"Loading model"}}`),
		"does not fit":             say(400, `{"object":"error","message":"This model's maximum context length is 9"}`),
		"500: bad *** [2J request": say(500, "bad sesame\x1b[2J\nrequest"),
	} {
		_, err := ask(t.Context(), plainModel(t, llm.Options{APIKey: "sesame"}, chat), "hi")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if strayed.Load() {
		t.Error("the redirect was followed")
	}
}

func TestAHungServerTimesOutAndACallerCanGiveUp(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	server := llmtest.New(t, func(chat llmtest.Chat) llmtest.Reply {
		if chat.User == "cancel" {
			cancel()
		}
		<-chat.Context.Done()
		return llmtest.Reply{}
	})
	if _, err := ask(ctx, server.Model(t), "cancel"); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	model, err := llm.New(llm.Options{URL: server.URL, Timeout: 20 * time.Millisecond}).Loaded(t.Context())
	if err == nil {
		_, err = ask(t.Context(), model, "hi")
	}
	if err == nil || !strings.Contains(err.Error(), "did not answer within") {
		t.Error(err)
	}
}

func TestNothingIsSentToAModelThatIsGoneOrTooSmall(t *testing.T) {
	server := llmtest.New(t, llmtest.Say(good))
	model := server.Model(t)
	_, long := ask(t.Context(), model, strings.Repeat("word ", 17000))
	server.Load(llmtest.OtherCoder)
	_, swapped := ask(t.Context(), model, "hi")
	if !errors.Is(long, llm.ErrTooLong) || !errors.Is(swapped, llm.ErrSwapped) || len(server.Chats()) > 0 {
		t.Fatal(long, swapped, server.Chats())
	}
}

func TestAModelIsAskedAgainInAFormThatItTakes(t *testing.T) {
	for name, refuses := range map[string]func(llmtest.Chat) (llmtest.Reply, bool){
		"it cannot stop thinking": func(chat llmtest.Chat) (llmtest.Reply, bool) {
			return llmtest.Reply{Content: "<think>hm", Finish: "length"}, chat.MaxTokens < 2000
		},
		"its server refuses the switch's value": func(chat llmtest.Chat) (llmtest.Reply, bool) {
			refusal := llmtest.Reply{Status: 400, Content: `invalid think value: "none"`}
			return refusal, strings.Contains(string(chat.Body), "reasoning_effort")
		},
		"its server has no switch": func(chat llmtest.Chat) (llmtest.Reply, bool) {
			return llmtest.Reply{Status: 400, Content: "unknown field reasoning_effort"},
				strings.Contains(string(chat.Body), "reasoning_effort")
		},
	} {
		server := llmtest.New(t, func(chat llmtest.Chat) llmtest.Reply {
			if reply, refused := refuses(chat); refused {
				return reply
			}
			return llmtest.Reply{Content: good}
		})
		model := server.Model(t)
		_, first := ask(t.Context(), model, "hi")
		_, second := ask(t.Context(), model, "hi")
		if first != nil || second != nil || len(server.Chats()) != 3 {
			t.Errorf("%s: %v, %v, %d requests", name, first, second, len(server.Chats()))
		}
	}
}

func TestRequestsInFlightFollowSlotsAndSharedContext(t *testing.T) {
	for words, want := range map[int]int32{10: 3, 1500: 2, 3000: 1} {
		var flying, most atomic.Int32
		full := make(chan struct{})
		open := sync.OnceFunc(func() { time.AfterFunc(30*time.Millisecond, func() { close(full) }) })
		server := llmtest.New(t, func(llmtest.Chat) llmtest.Reply {
			now := flying.Add(1)
			defer flying.Add(-1)
			if now >= want {
				most.CompareAndSwap(now-1, now)
				most.CompareAndSwap(0, now)
				open()
			}
			<-full
			return llmtest.Reply{Content: good}
		})
		server.Resize(4096, 3)
		client := server.Client()
		var group sync.WaitGroup
		for range 6 {
			group.Go(func() {
				model, err := client.Loaded(t.Context())
				if err == nil {
					_, err = ask(t.Context(), model, strings.Repeat("word ", words))
				}
				if err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
		if most.Load() != want || client.Usage().Requests != 6 {
			t.Errorf("%d words: %d in flight, want %d; %+v", words, most.Load(), want, client.Usage())
		}
	}
}

func TestOllamasSilentCutIsNoticed(t *testing.T) {
	server := ollama(`{"name":"coder:latest","context_length":4096}`)
	server["/v1/chat/completions"] = fmt.Sprintf(
		`{"choices":[{"finish_reason":"stop","message":{"content":%q}}],"usage":{"prompt_tokens":2050}}`,
		good,
	)
	model, err := llm.New(llm.Options{URL: serve(t, server)}).Loaded(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	_, whole := ask(t.Context(), model, strings.Repeat("7", 2000))
	_, cut := ask(t.Context(), model, strings.Repeat("7", 3900))
	if whole != nil || !errors.Is(cut, llm.ErrTooLong) {
		t.Fatal(whole, cut)
	}
}

func TestANamedModelGetsTheWindowThatItLoadsWith(t *testing.T) {
	var loaded atomic.Bool
	address := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method == http.MethodPost:
			loaded.Store(true)
			fmt.Fprintf(w, `{"choices":[{"finish_reason":"stop","message":{"content":%q}}],
				"usage":{"prompt_tokens":512,"completion_tokens":5}}`, good)
		case loaded.Load():
			ollama(`{"name":"coder:latest","context_length":512}`).ServeHTTP(w, r)
		default:
			ollama("").ServeHTTP(w, r)
		}
	}))
	model, err := llm.New(llm.Options{URL: address, Model: "coder"}).Loaded(t.Context())
	if err == nil {
		_, err = ask(t.Context(), model, strings.Repeat("7", 700))
	}
	if !errors.Is(err, llm.ErrTooLong) || model.ContextTokens != 512 {
		t.Fatal(err)
	}
}

func TestGptOssOnLMStudioGetsItsSchemaInThePrompt(t *testing.T) {
	server := llmtest.New(t, llmtest.Say(good))
	model := server.Model(t)
	if _, err := ask(t.Context(), model, "hi"); err != nil || server.Chats()[0].Schema == nil {
		t.Fatal("another model lost its grammar", err)
	}
	var body []byte
	address := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			_, _ = io.WriteString(w, `{"models":[{"key":"openai/gpt-oss-20b","loaded_instances":[{}]}]}`)
			return
		}
		body, _ = io.ReadAll(r.Body)
		fmt.Fprintf(w, `{"choices":[{"finish_reason":"stop","message":{"content":%q}}]}`, good)
	}))
	model, err := llm.New(llm.Options{URL: address}).Loaded(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	word, err := ask(t.Context(), model, "hi")
	if word != "yes" || strings.Contains(string(body), "response_format") ||
		!strings.Contains(string(body), "maxLength") {
		t.Errorf("%q, %v, for %s", word, err, body)
	}
}

func TestLinesCanBeEstimatedOneByOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[aB1 \n(é]{0,30}`)
		a, b := text.Draw(t, "a"), text.Draw(t, "b")
		if joined := llm.Tokens(a + "\n" + b); joined > llm.Tokens(a)+1+llm.Tokens(b) {
			t.Fatalf("joined they take %d tokens", joined)
		}
	})
}
