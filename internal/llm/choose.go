package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// assumedContext stands in for a window that the server does not report. It is
// the default of LM Studio and of Ollama.
const assumedContext = 4096

// Model is a model as it was loaded at one moment.
type Model struct {
	Name string
	// Server is the kind of server: one of LMStudio, Ollama and the rest.
	Server string
	// ContextTokens is the window as loaded, which prompt and reply share.
	ContextTokens int
	// Parallel is how many requests the server works on at once.
	Parallel int

	at    endpoint
	offer offer
	list  lister
}

// Identity differs between two models that could answer differently.
func (m *Model) Identity() string { return m.Name + "\x00" + m.offer.weights }

// Address is where the server listens, without credentials.
func (m *Model) Address() string { return m.at.String() }

// Loaded asks the server, now, which model to use.
func (c *Client) Loaded(ctx context.Context) (*Model, error) {
	if c.options.URL != "" {
		return c.loadedAt(ctx, c.options.URL)
	}
	var first error
	for _, address := range c.usual {
		model, err := c.loadedAt(ctx, address)
		if err == nil || ctx.Err() != nil {
			return model, err
		}
		if first == nil && !errors.Is(err, ErrNoServer) {
			first = err
		}
	}
	return nil, cmp.Or(first, fmt.Errorf("%w on the usual ports of LM Studio, Ollama and llama-server\n"+
		"start one and load a model, set AUDITGATE_MODEL_URL, or set AUDITGATE_MODEL=none to go without a review",
		ErrNoServer))
}

func (c *Client) loadedAt(ctx context.Context, address string) (*Model, error) {
	at, err := c.endpointAt(address)
	if err != nil {
		return nil, err
	}
	found, list, err := at.identify(ctx)
	if err != nil {
		return nil, err
	}
	// An unknown program on a usual port may be a relay to a hosted model.
	if found.server == "" || (found.server == Compatible && c.options.URL == "") {
		return nil, fmt.Errorf("%w at %s: what listens there lists no models\n"+
			"set AUDITGATE_MODEL_URL to the server's OpenAI-compatible address", ErrNoServer, at)
	}
	chosen, err := at.choose(found)
	if err != nil {
		return nil, err
	}
	model := &Model{Name: chosen.name, Server: found.server, at: at, list: list}
	model.describe(chosen)
	if !chosen.loaded && found.server != Compatible {
		model.load(ctx)
	}
	return model, nil
}

func (m *Model) describe(as offer) {
	m.offer, m.ContextTokens = as, cmp.Or(max(as.context, 0), assumedContext)
	m.Parallel = max(cmp.Or(m.at.client.options.Parallel, as.parallel), 1)
}

// load has the server load a model that the user named, since its window is known
// only then. A request loads it just as the first question would, on the user's terms.
// If that fails, the first question fails too, and says why.
func (m *Model) load(ctx context.Context) {
	if _, err := m.complete(ctx, Question{User: "Hi", MaxTokens: 1}, false); err != nil {
		return
	}
	found, _ := m.list(m.at, ctx)
	if i := slices.IndexFunc(found.offers, func(o offer) bool { return o.name == m.Name }); i >= 0 {
		m.describe(found.offers[i])
	}
}

// identify tries each kind of server. A proxy may guard or redirect the routes
// that it does not serve, so a refusal counts only if no kind answers.
func (e endpoint) identify(ctx context.Context) (catalogue, lister, error) {
	var refused error
	listers := []lister{endpoint.listStudio, endpoint.listOldStudio, endpoint.listOllama, endpoint.listCompatible}
	for _, list := range listers {
		found, err := list(e, ctx)
		if err == nil && found.server != "" {
			return found, list, nil
		}
		if err != nil && !errors.Is(err, errDenied) && !errors.Is(err, errRedirect) {
			return catalogue{}, nil, err
		}
		refused = cmp.Or(err, refused)
	}
	return catalogue{}, nil, refused
}

func (e endpoint) choose(found catalogue) (offer, error) {
	if name := e.client.options.Model; name != "" {
		return e.chooseNamed(found, name)
	}
	if i := slices.IndexFunc(found.offers, func(o offer) bool { return o.loaded && o.usable() }); i >= 0 {
		return found.offers[i], nil
	}
	cause := "has no local chat model loaded\nload one, or name one in AUDITGATE_MODEL"
	if found.server == Compatible {
		cause = "does not say which model is loaded\nname one in AUDITGATE_MODEL"
	}
	return offer{}, fmt.Errorf("%w: %s at %s %s%s", ErrNoModel, found.server, e, cause, e.choices(found))
}

func (e endpoint) chooseNamed(found catalogue, name string) (offer, error) {
	i := slices.IndexFunc(found.offers, func(o offer) bool { return strings.EqualFold(o.name, name) })
	if i < 0 {
		i = slices.IndexFunc(found.offers, func(o offer) bool {
			return strings.EqualFold(o.alias, name) || strings.EqualFold(o.variant, name)
		})
	}
	var fault string
	switch {
	case namedLikeCloud(name), i >= 0 && found.offers[i].remote:
		fault = "runs off this machine, so the code would leave it"
	case i < 0 && found.server == Compatible:
		return offer{name: name}, nil // a relay's list need not be complete
	case i < 0:
		// LM Studio and llama-server would let another model answer in its name.
		fault = fmt.Sprintf("is unknown to %s at %s", found.server, e)
	case found.offers[i].embedding:
		fault = "is an embedding model"
	default:
		return found.offers[i], nil
	}
	return offer{}, fmt.Errorf(
		"%w: %q %s\nunset AUDITGATE_MODEL, or name a local chat model%s",
		ErrNoModel,
		name,
		fault,
		e.choices(found),
	)
}

func (e endpoint) choices(found catalogue) string {
	var names []string
	for _, one := range found.offers {
		if one.usable() {
			names = append(names, one.name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return " (" + e.excerpt(strings.Join(names, ", ")) + ")"
}

// stillThere runs before each request: naming a model that was just unloaded
// would load it again and evict the user's new one.
func (m *Model) stillThere(ctx context.Context) error {
	if m.Server == Compatible {
		return nil
	}
	found, err := m.list(m.at, ctx)
	if err != nil {
		return err
	}
	named := m.at.client.options.Model != ""
	for _, one := range found.offers {
		same := one.name == m.Name && (!one.loaded || !m.offer.loaded || one.weights == m.offer.weights)
		if same && one.usable() && (one.loaded || named) {
			return nil
		}
	}
	return m.swapped()
}

func (m *Model) swapped() error {
	return fmt.Errorf("%w: %s at %s no longer serves %s\nsubmit again, and the one now loaded will be used",
		ErrSwapped, m.Server, m.at, m.Name)
}
