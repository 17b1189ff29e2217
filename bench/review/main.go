// Command review times a resubmission: one function changed in a file of ten, and
// then the same input again, through the gate and through one plain prompt.
//
// It uses the model that auditgate would, and prints a Markdown table.
package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/evaluate"
	"github.com/auditgate/auditgate/internal/gate"
	"github.com/auditgate/auditgate/internal/llm"
	"github.com/auditgate/auditgate/store"
)

//go:embed testdata/orders.py
var orders string

const goal = "Price an order in cents, with a discount, tax and shipping, and format its receipt."

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	settings, err := config.Load(os.Getenv)
	if err != nil {
		return err
	}
	client := gate.ModelFor(settings)
	if client == nil {
		return errors.New("this needs a model; unset AUDITGATE_MODEL=none")
	}
	model, err := client.Loaded(ctx)
	if err != nil {
		return err
	}
	home, err := os.MkdirTemp("", "auditgate-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	records, err := store.Open(ctx, home)
	if err != nil {
		return err
	}
	defer records.Close()

	// The change is in the middle, so the server's prompt cache spares the plain prompt half of the file.
	changed := strings.Replace(orders, "return cents - cents * percent // 100",
		"saving = cents * percent // 100\n    return cents - saving", 1)
	rounds := []round{{"first submission", orders}, {"one function changed", changed}, {"the same again", changed}}
	fmt.Printf("%s on %s\n\n", model.Name, model.Server)
	fmt.Println("| Method | Submission | Seconds | Requests | Prompt tokens | Reply tokens | Verdict |")
	fmt.Println("|---|---|--:|--:|--:|--:|---|")
	throughGate := evaluate.Gate(gate.New(gate.Options{Store: records, Model: client}))
	if err := play(ctx, client, "gate", throughGate, rounds); err != nil {
		return err
	}
	return play(ctx, client, "plain prompt", evaluate.Baseline(client), rounds[:2])
}

type round struct{ name, code string }

func play(ctx context.Context, client *llm.Client, method string, judge evaluate.Judge, rounds []round) error {
	for _, one := range rounds {
		before := client.Usage()
		verdict, err := evaluate.Time(ctx, judge, audit.Submission{Content: one.code, Path: "orders.py", Goal: goal})
		if err != nil {
			return err
		}
		after := client.Usage()
		fmt.Printf("| %s | %s | %.3f | %d | %d | %d | %s |\n", method, one.name, verdict.Seconds,
			after.Requests-before.Requests, after.PromptTokens-before.PromptTokens,
			after.ReplyTokens-before.ReplyTokens, verdict.Status)
	}
	return nil
}
