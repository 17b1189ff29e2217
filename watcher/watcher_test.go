package watcher

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/store"
)

const token = "made-up-token"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// rig is a store, and a Discord that gives the replies in faults before it accepts posts.
type rig struct {
	t       *testing.T
	records *store.Store
	url     string
	saved   int

	mu       sync.Mutex
	faults   []http.HandlerFunc
	requests []*http.Request
	posted   []string
	log      strings.Builder
}

func newRig(t *testing.T, faults ...http.HandlerFunc) *rig {
	records, err := store.Open(t.Context(), t.TempDir())
	must(t, err)
	t.Cleanup(func() { records.Close() })
	r := &rig{t: t, records: records, faults: faults}
	server := httptest.NewServer(r)
	t.Cleanup(server.Close)
	r.url = server.URL
	return r
}

func (r *rig) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.requests = append(r.requests, request)
	var body message
	if err := json.NewDecoder(request.Body).
		Decode(&body); err != nil || body.AllowedMentions.Parse == nil ||
		len(body.Embeds) > maxEmbeds {
		r.t.Errorf("a bad post: %+v, %v", body, err)
	}
	if len(r.faults) > 0 {
		fault := r.faults[0]
		r.faults = r.faults[1:]
		fault(w, request)
		return
	}
	for _, embed := range body.Embeds {
		r.posted = append(r.posted, embed.Footer.Text)
	}
	fmt.Fprint(w, `{"id":"1"}`)
}

func (r *rig) Write(line []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.log.Write(line)
}

func reply(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func (r *rig) save(count int) {
	for range count {
		r.saved++
		must(
			r.t,
			r.records.Save(
				r.t.Context(),
				audit.Record{Result: audit.Result{ID: fmt.Sprint(r.saved), Status: audit.Approved}},
			),
		)
	}
}

func (r *rig) webhook(all bool) Options {
	return Options{Destination{WebhookURL: r.url + "/api/webhooks/1/" + token + "?thread_id=7"}, all, r}
}

// start returns once the feed has fixed its cursor.
func (r *rig) start(options Options) (stop func()) {
	r.log.Reset()
	ctx, cancel := context.WithCancel(r.t.Context())
	done := make(chan error, 1)
	go func() { done <- Run(ctx, r.records, options) }()
	r.until(func() bool { return r.log.Len() > 0 })
	return func() {
		cancel()
		must(r.t, <-done)
		if strings.Contains(r.log.String(), token) {
			r.t.Errorf("the log shows the token: %s", &r.log)
		}
	}
}

func (r *rig) until(condition func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(2 * time.Millisecond) {
		r.mu.Lock()
		met := condition()
		r.mu.Unlock()
		if met {
			return
		}
	}
	r.t.Fatalf("gave up with %v posted; the log says: %s", r.posted, &r.log)
}

func (r *rig) wantPosted(ids string) {
	r.t.Helper()
	r.until(func() bool { return strings.Join(r.posted, " ") == ids })
}

func TestEachAuditIsPostedOnceAcrossRestarts(t *testing.T) {
	r := newRig(t)
	r.save(2)
	stop := r.start(r.webhook(false))
	r.save(1)
	r.wantPosted("3")
	err := Run(t.Context(), r.records, r.webhook(false))
	if err == nil || !strings.Contains(err.Error(), "another watch") {
		t.Errorf("a second watch: %v", err)
	}
	stop()
	for _, want := range []string{"3 1 2 4", "3 1 2 4 5"} {
		r.save(1)
		stop = r.start(r.webhook(true))
		r.wantPosted(want)
		stop()
	}
	if query := r.requests[0].URL.RawQuery; query != "thread_id=7&wait=true" {
		t.Errorf("the query is %q", query)
	}
}

func TestBurstIsBatchedByABot(t *testing.T) {
	r := newRig(t)
	r.save(25)
	defer r.start(Options{Destination{BotToken: token, ChannelID: "42", API: r.url}, true, r})()
	r.until(func() bool { return len(r.posted) == 25 })
	if first := r.requests[0]; len(r.requests) != 3 || first.URL.Path != "/channels/42/messages" ||
		first.Header.Get("Authorization") != "Bot "+token {
		t.Errorf("%d requests, the first %v", len(r.requests), first)
	}
}

func TestPassingFaultsLoseNothing(t *testing.T) {
	for name, fault := range map[string]http.HandlerFunc{
		"429":         reply(429, `{"message":"Slow down","retry_after":0.01}`),
		"429 as text": reply(429, "error code: 1015", "Retry-After", "0.01"),
		"500":         reply(500, `{"message":"failed on /api/webhooks/1/`+token+`"}`),
		"502":         reply(502, "<html>"),
		"400":         reply(400, `{"message":"Invalid Form Body","code":50035}`),
		"hang-up":     func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, fault)
			r.save(2)
			defer r.start(r.webhook(true))()
			r.wantPosted("1 2")
		})
	}
}

func TestLastingFaultsStopTheFeedAndLoseNothing(t *testing.T) {
	for want, fault := range map[string]http.HandlerFunc{
		"Unknown Webhook":  reply(404, `{"message":"Unknown Webhook","code":10015}`),
		"401 Unauthorized": reply(401, token),
		"403 Forbidden":    reply(403, ""),
		"302 Found":        reply(302, "", "Location", "/login"),
		"web page":         reply(200, "<html>", "Content-Type", "text/html"),
		"thread_name": reply(400,
			`{"message":"Webhooks posted to forum channels must have a thread_name","code":220001}`),
	} {
		t.Run(want, func(t *testing.T) {
			r := newRig(t, fault, fault)
			r.start(r.webhook(false))()
			r.save(1)
			err := Run(t.Context(), r.records, r.webhook(false))
			text := fmt.Sprint(err)
			if !strings.Contains(text, want) || !strings.Contains(text, "DISCORD_WEBHOOK_URL") ||
				strings.Contains(text, token) {
				t.Errorf("got %v", err)
			}
			r.faults = nil
			defer r.start(Options{Destination{WebhookURL: r.url + "/api/webhooks/2/" + token}, false, r})()
			r.wantPosted("1")
		})
	}
}

func TestLongWaitsAreKeptAndCanBeInterrupted(t *testing.T) {
	for _, fault := range []http.HandlerFunc{
		reply(429, `{"retry_after":1500}`),
		reply(200, `{}`, "X-RateLimit-Remaining", "0", "X-RateLimit-Reset-After", "1500"),
	} {
		r := newRig(t, fault)
		r.save(maxEmbeds + 1)
		stop := r.start(r.webhook(true))
		r.until(func() bool { return len(r.requests) > 0 })
		time.Sleep(firstBackoff + 50*time.Millisecond)
		stop()
		if len(r.requests) != 1 {
			t.Errorf("%d requests were sent", len(r.requests))
		}
	}
}

func TestAuditArrivesWithoutFileEvents(t *testing.T) {
	r := newRig(t)
	must(t, os.Remove(r.records.StagingDir()))
	defer r.start(r.webhook(false))()
	r.until(func() bool { return strings.Contains(r.log.String(), "file events are unavailable") })
	r.save(1)
	r.wantPosted("1")
}

func TestBadDestinationsAreRefusedWithoutTheToken(t *testing.T) {
	for _, destination := range []Destination{
		{}, {BotToken: token}, {ChannelID: "1"}, {BotToken: token, ChannelID: "../1"},
		{BotToken: token + "\nX: y", ChannelID: "1"},
		{WebhookURL: token}, {WebhookURL: "ftp://example.test/" + token},
		{WebhookURL: "https://example.test/%zz/" + token},
	} {
		if _, err := destination.route(); err == nil || strings.Contains(err.Error(), token) {
			t.Errorf("%+v: %v", destination, err)
		}
	}
}
