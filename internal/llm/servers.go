package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// The kinds of server, as Model.Server names them.
const (
	LMStudio    = "LM Studio"
	Ollama      = "Ollama"
	LlamaServer = "llama-server"
	VLLM        = "vLLM"
	Compatible  = "OpenAI-compatible server"
)

// catalogue is what one server offers. Its zero value means "not this kind".
type catalogue struct {
	server string
	offers []offer
}

// offer is one model of a server. Zero numbers are unknown.
type offer struct {
	name, alias string
	// variant is LM Studio's key@variant for the weights that answer to name.
	variant   string
	weights   string // tells apart two models that are given one name
	loaded    bool
	embedding bool
	remote    bool
	context   int
	parallel  int
}

// lister reads the catalogue of one kind of server.
type lister func(endpoint, context.Context) (catalogue, error)

func (e endpoint) listStudio(ctx context.Context) (catalogue, error) {
	var reply struct {
		Models []struct {
			Type      string `json:"type"`
			Key       string `json:"key"`
			Variant   string `json:"selected_variant"`
			Instances []struct {
				ID     string `json:"id"`
				Config struct {
					Context  int `json:"context_length"`
					Parallel int `json:"parallel"`
				} `json:"config"`
			} `json:"loaded_instances"`
		} `json:"models"`
	}
	if err := e.probe(ctx, "/api/v1/models", nil, &reply); err != nil || reply.Models == nil {
		return catalogue{}, err
	}
	found := catalogue{server: LMStudio}
	for _, model := range reply.Models {
		if model.Key == "" {
			return catalogue{}, nil
		}
		one := offer{
			name:      model.Key,
			alias:     model.Key,
			variant:   model.Variant,
			weights:   model.Key + model.Variant,
			embedding: isEmbeddingType(model.Type),
		}
		if len(model.Instances) == 0 {
			found.offers = append(found.offers, one)
		}
		for _, instance := range model.Instances {
			one.name, one.loaded = cmp.Or(instance.ID, model.Key), true
			one.context, one.parallel = instance.Config.Context, instance.Config.Parallel
			found.offers = append(found.offers, one)
		}
	}
	return found, nil
}

func (e endpoint) listOldStudio(ctx context.Context) (catalogue, error) {
	var reply struct {
		Data []struct {
			ID           string `json:"id"`
			Type         string `json:"type"`
			State        string `json:"state"`
			Quantization string `json:"quantization"`
			Context      int    `json:"loaded_context_length"`
		} `json:"data"`
	}
	err := e.probe(ctx, "/api/v0/models", nil, &reply)
	if err != nil || len(reply.Data) == 0 || reply.Data[0].State == "" {
		return catalogue{}, err
	}
	found := catalogue{server: LMStudio}
	for _, model := range reply.Data {
		found.offers = append(found.offers, offer{
			name: model.ID, weights: model.Quantization, loaded: model.State == "loaded",
			embedding: isEmbeddingType(model.Type), context: model.Context,
		})
	}
	return found, nil
}

func isEmbeddingType(kind string) bool { return strings.HasPrefix(kind, "embedding") }

// namedLikeEmbedding serves where a server does not say what a model is for.
func namedLikeEmbedding(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc([]string{"embed", "rerank", "minilm", "bge-", "bert-"},
		func(mark string) bool { return strings.Contains(name, mark) })
}

type ollamaModel struct {
	Name       string `json:"name"`
	Digest     string `json:"digest"`
	RemoteHost string `json:"remote_host"`
	Context    int    `json:"context_length"`
	Details    struct {
		Family string `json:"family"`
	} `json:"details"`
}

func (m ollamaModel) offer() offer {
	name := strings.ToLower(m.Name)
	return offer{
		name: m.Name, alias: strings.TrimSuffix(m.Name, ":latest"), weights: m.Digest,
		embedding: namedLikeEmbedding(name) || strings.HasSuffix(m.Details.Family, "bert"),
		remote:    m.RemoteHost != "" || namedLikeCloud(name),
	}
}

func namedLikeCloud(name string) bool {
	name = strings.ToLower(name)
	return strings.HasSuffix(name, ":cloud") || strings.HasSuffix(name, "-cloud")
}

func (e endpoint) listOllama(ctx context.Context) (catalogue, error) {
	var version struct {
		Version string `json:"version"`
	}
	if err := e.probe(ctx, "/api/version", nil, &version); err != nil || version.Version == "" {
		return catalogue{}, err
	}
	var running, pulled struct {
		Models []ollamaModel `json:"models"`
	}
	if err := cmp.Or(e.probe(ctx, "/api/ps", nil, &running), e.probe(ctx, "/api/tags", nil, &pulled)); err != nil {
		return catalogue{}, err
	}
	if running.Models == nil && pulled.Models == nil {
		return catalogue{}, nil // many programs have an /api/version
	}
	// Ollama orders them by last use, which would flip the choice between two.
	slices.SortFunc(running.Models, func(a, b ollamaModel) int { return cmp.Compare(a.Name, b.Name) })
	found := catalogue{server: Ollama}
	for _, model := range running.Models {
		one := model.offer()
		one.loaded, one.context = true, model.Context
		one.remote = one.remote || slices.ContainsFunc(pulled.Models,
			func(other ollamaModel) bool { return other.Name == model.Name && other.RemoteHost != "" })
		found.offers = append(found.offers, one)
	}
	// With two in memory one is often an embedding model, whatever it is called.
	for i := 0; len(running.Models) > 1 && i < len(running.Models); i++ {
		if err := e.askOllamaPurpose(ctx, &found.offers[i]); err != nil {
			return catalogue{}, err
		}
	}
	for _, model := range pulled.Models {
		if !slices.ContainsFunc(running.Models, func(other ollamaModel) bool { return other.Name == model.Name }) {
			found.offers = append(found.offers, model.offer())
		}
	}
	return found, nil
}

func (e endpoint) askOllamaPurpose(ctx context.Context, model *offer) error {
	body, err := json.Marshal(map[string]string{"model": model.name})
	if err != nil {
		return err
	}
	var shown struct {
		Capabilities []string `json:"capabilities"`
	}
	err = e.probe(ctx, "/api/show", body, &shown)
	if len(shown.Capabilities) > 0 {
		model.embedding = !slices.Contains(shown.Capabilities, "completion")
	}
	return err
}

// listCompatible reads llama-server, vLLM and any other server with /v1/models.
func (e endpoint) listCompatible(ctx context.Context) (catalogue, error) {
	var reply struct {
		Data []struct {
			ID      string `json:"id"`
			OwnedBy string `json:"owned_by"`
			Context int    `json:"max_model_len"`
			Status  struct {
				Value string `json:"value"`
			} `json:"status"`
			Meta struct {
				Size int64 `json:"size"`
			} `json:"meta"`
		} `json:"data"`
	}
	if err := e.probe(ctx, "/v1/models", nil, &reply); err != nil || reply.Data == nil {
		return catalogue{}, err
	}
	found := catalogue{server: Compatible}
	for _, model := range reply.Data {
		one := offer{
			name: model.ID, weights: fmt.Sprint(model.Meta.Size), context: model.Context,
			embedding: namedLikeEmbedding(model.ID), remote: namedLikeCloud(model.ID),
		}
		switch model.OwnedBy {
		case "vllm":
			found.server, one.loaded, one.parallel = VLLM, true, 8
		case "llamacpp":
			found.server = LlamaServer
			one.loaded = slices.Contains([]string{"", "loaded", "sleeping"}, model.Status.Value)
			if err := e.askLlamaSlots(ctx, &one); err != nil {
				return catalogue{}, err
			}
		}
		found.offers = append(found.offers, one)
	}
	if found.server == Compatible {
		markSoleChatModel(found.offers)
	}
	return found, nil
}

func (e endpoint) askLlamaSlots(ctx context.Context, model *offer) error {
	if !model.loaded {
		return nil
	}
	var props struct {
		Settings struct {
			Context int `json:"n_ctx"`
		} `json:"default_generation_settings"`
		Slots int    `json:"total_slots"`
		Path  string `json:"model_path"`
	}
	err := e.probe(ctx, "/props?autoload=false&model="+url.QueryEscape(model.name), nil, &props)
	model.context, model.parallel, model.weights = props.Settings.Context, props.Slots, model.weights+props.Path
	return err
}

// markSoleChatModel takes a server with one chat model to have it loaded. With
// several there is no telling, and asking the wrong one could load it.
func markSoleChatModel(offers []offer) {
	first := slices.IndexFunc(offers, offer.usable)
	if first >= 0 && !slices.ContainsFunc(offers[first+1:], offer.usable) {
		offers[first].loaded = true
	}
}

func (o offer) usable() bool { return o.name != "" && !o.embedding && !o.remote }
