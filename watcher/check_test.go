package watcher

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestCheckPostsNothing(t *testing.T) {
	answers := http.NewServeMux()
	answers.Handle("GET /api/webhooks/1/"+token, reply(200, "{}"))
	answers.Handle("GET /api/webhooks/2/"+token, reply(503, ""))
	answers.Handle("GET /channels/42", reply(200, "{}"))
	server := httptest.NewServer(answers)
	defer server.Close()
	for destination, want := range map[Destination]string{
		{WebhookURL: server.URL + "/api/webhooks/1/" + token}: "<nil>",
		{WebhookURL: server.URL + "/api/webhooks/2/" + token}: "try again later",
		{WebhookURL: server.URL + "/api/webhooks/3/" + token}: "404 Not Found\ncopy a webhook's URL",
		{BotToken: token, ChannelID: "42", API: server.URL}:   "channel 42 <nil>",
	} {
		got := fmt.Sprintln(Check(t.Context(), destination))
		if !strings.Contains(got, want) || strings.Contains(got, token) {
			t.Errorf("%+v: %s", destination, got)
		}
	}
}
