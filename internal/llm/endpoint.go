package llm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	probeTimeout  = 10 * time.Second
	maxReplyBytes = 4 << 20
)

// endpoint is a server's address, without /v1.
type endpoint struct {
	client *Client
	base   *url.URL
}

func (c *Client) endpointAt(address string) (endpoint, error) {
	base, err := url.Parse(strings.TrimSpace(address))
	if err != nil || base.Host == "" || (base.Scheme != "http" && base.Scheme != "https") {
		return endpoint{}, errors.New("the model server's address is not an http or https URL\n" +
			"set AUDITGATE_MODEL_URL to one such as http://127.0.0.1:1234")
	}
	path := strings.TrimRight(base.Path, "/")
	if strings.HasSuffix(strings.ToLower(path), "/v1") {
		path = path[:len(path)-len("/v1")]
	}
	return endpoint{c, &url.URL{Scheme: base.Scheme, User: base.User, Host: base.Host, Path: path}}, nil
}

// String leaves out any password.
func (e endpoint) String() string {
	return e.base.Scheme + "://" + e.base.Host + e.base.Path
}

// exchange sends one request, a POST if it has a body, and reads the whole reply.
func (e endpoint) exchange(ctx context.Context, timeout time.Duration, path string, body []byte) (int, []byte, error) {
	bounded, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	status, reply, err := e.send(bounded, path, body)
	var network *net.OpError
	switch {
	case err == nil && len(reply) > maxReplyBytes:
		return 0, nil, fmt.Errorf(
			"the model server at %s sent over %d MiB in one reply\nreload the model",
			e,
			maxReplyBytes>>20,
		)
	case err == nil:
		return status, reply, nil
	case ctx.Err() != nil:
		return 0, nil, context.Cause(ctx)
	case errors.As(err, &network) && network.Op == "dial":
		return 0, nil, fmt.Errorf("%w at %s: %w\nstart it, or set AUDITGATE_MODEL_URL to the address it listens on",
			ErrNoServer, e, network.Err)
	case bounded.Err() != nil:
		return 0, nil, fmt.Errorf(
			"the model server at %s did not answer within %s\nrestart it, or load a smaller model",
			e,
			timeout.Round(time.Second),
		)
	case errors.Is(err, errRedirect):
		return 0, nil, fmt.Errorf(
			"the model server at %s cannot be used: %w\nset AUDITGATE_MODEL_URL to its final address",
			e,
			errRedirect,
		)
	}
	var wrapped *url.Error
	if errors.As(err, &wrapped) {
		err = wrapped.Err // its text repeats the URL
	}
	return 0, nil, fmt.Errorf("the connection to the model server at %s broke: %w\n"+
		"look at its log, since it may have run out of memory, and start it again", e, err)
}

func (e endpoint) send(ctx context.Context, path string, body []byte) (int, []byte, error) {
	method := http.MethodGet
	if body != nil {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, e.base.String()+path, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if key := e.client.options.APIKey; key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	response, err := e.client.http.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	return response.StatusCode, reply, err
}

// probe fills into from a route that the server may not have, and then leaves it
// empty. Callers judge the body, since LM Studio answers 200 on any path.
func (e endpoint) probe(ctx context.Context, path string, body []byte, into any) error {
	status, reply, err := e.exchange(ctx, probeTimeout, path, body)
	switch {
	case err != nil:
		return err
	case status == http.StatusOK:
		_ = json.Unmarshal(reply, into) // another shape means another kind of server
	case status == http.StatusUnauthorized, status == http.StatusServiceUnavailable:
		return e.refusal(status, reply)
	}
	return nil
}
