// Package llm finds the model that a local server has loaded, and asks it for JSON.
//
// It talks to the configured address alone, follows no redirect and uses no
// proxy. It never picks an embedding model, one that runs elsewhere, or one that
// would have to be loaded, unless the user named that one. An answer is returned
// only if the whole prompt was read and the whole reply fits the schema. Every
// error gives its cause, then its remedy on a line of its own.
package llm

import (
	"net"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

// Options say where the model is. The zero value tries the usual local ports.
type Options struct {
	// URL is an OpenAI-compatible base URL, with or without /v1.
	URL string
	// Model names the model. Empty means whichever is loaded.
	Model  string
	APIKey string
	// Parallel is how many requests to send at once. Zero follows the server.
	Parallel int
	// Timeout bounds one request. Zero scales it to the request's size.
	Timeout time.Duration
}

// Client is safe for concurrent use. Share one, since it is what keeps the
// requests in flight within the server's capacity.
type Client struct {
	options  Options
	usual    []string // the addresses tried when none is set
	http     *http.Client
	capacity *semaphore.Weighted

	mu     sync.Mutex
	usage  Usage
	habits map[string]habits
}

// Usage is what a client has spent, by the server's count.
type Usage struct {
	Requests     int `json:"requests"`
	PromptTokens int `json:"prompt_tokens"`
	ReplyTokens  int `json:"reply_tokens"`
}

// habits is what earlier replies showed about a model.
type habits struct {
	thinks        bool // it thinks though asked not to, and needs room for that
	sharesWindow  bool // its server ran out of context under requests side by side
	refusesSwitch bool // its server rejects the fields that turn thinking off
}

// New returns a client. It does no I/O.
func New(options Options) *Client {
	return &Client{
		options: options,
		usual: []string{
			"http://127.0.0.1:1234",  // LM Studio
			"http://127.0.0.1:11434", // Ollama
			"http://127.0.0.1:8080",  // llama-server
			"http://127.0.0.1:9931",  // its newer builds
		},
		http: &http.Client{
			// With no Proxy set, the environment's proxy never sees the code.
			Transport: &http.Transport{
				DialContext: (&net.Dialer{Timeout: probeTimeout}).DialContext,
				// Servers drop idle connections within seconds, and a POST that
				// meets a dropped one fails.
				DisableKeepAlives: true,
			},
			CheckRedirect: func(*http.Request, []*http.Request) error { return errRedirect },
		},
		capacity: semaphore.NewWeighted(wholeServer),
		habits:   map[string]habits{},
	}
}

// Usage returns what the client has spent so far.
func (c *Client) Usage() Usage {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.usage
}

func (c *Client) spend(promptTokens, replyTokens int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.usage.Requests++
	c.usage.PromptTokens += promptTokens
	c.usage.ReplyTokens += replyTokens
}

func (c *Client) habitsOf(model string) habits {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.habits[model]
}

func (c *Client) remember(model string, seen habits) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.habits[model] = seen
}
