// Package reviewtest gives the stand-in model of llmtest canned reviews. They
// test plumbing, and say nothing of a real model's judgement.
package reviewtest

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/auditor/review"
	"github.com/auditgate/auditgate/internal/llm/llmtest"
)

// What Faulty says of each fault.
const (
	Problem = "the result is off by one"
	Fix     = "correct the arithmetic"
)

// Clean finds no fault in any code.
func Clean(chat llmtest.Chat) llmtest.Reply { return Faulty()(chat) }

// Faulty alleges and upholds a blocking logic fault wherever it is shown one of the quotes.
func Faulty(quotes ...string) llmtest.Answer {
	return func(chat llmtest.Chat) llmtest.Reply {
		isHidden := func(quote string) bool { return !strings.Contains(chat.User, quote) }
		shown := slices.DeleteFunc(slices.Clone(quotes), isHidden)
		switch chat.SchemaName {
		case review.StepScreen:
			return Screen(chat, len(shown) > 0, false)
		case review.StepClaims:
			var claims []Claim
			for _, quote := range shown[:min(len(shown), 2)] {
				claim := Claim{Line: 1, Quote: quote, Problem: Problem, Category: "logic", Input: "1"}
				if strings.Contains(string(chat.Schema), `"gives"`) {
					claim.Gives = "3"
				}
				claims = append(claims, claim)
			}
			return Claims(claims...)
		case "cases": // it gives no witness
			return llmtest.Reply{Content: `{"tests": []}`}
		case review.StepTrace:
			return llmtest.Reply{Content: `{"should": "2", "does": "3", "verdict": "wrong"}`}
		case review.StepRequirement:
			return llmtest.Reply{Content: `{"does": "all of it", "verdict": "met"}`}
		case review.StepFix:
			return llmtest.JSON(map[string]string{"fix": Fix})
		}
		return llmtest.Reply{Content: "this is no request of the review"}
	}
}

// Claim is a claim about a function, with Category and Input, or about the goal, with Requirement.
type Claim struct {
	Line        int    `json:"line"`
	Quote       string `json:"quote"`
	Problem     string `json:"problem"`
	Category    string `json:"category,omitempty"`
	Input       string `json:"input,omitempty"`
	Gives       string `json:"gives,omitempty"`
	Requirement string `json:"requirement,omitempty"`
}

// Claims answers a review.StepClaims request.
func Claims(claims ...Claim) llmtest.Reply {
	return llmtest.JSON(map[string][]Claim{"faults": append([]Claim{}, claims...)})
}

// Screen answers a review.StepScreen request, with one word for all of its functions.
func Screen(chat llmtest.Chat, faulty, goalUnmet bool) llmtest.Reply {
	var schema struct {
		Properties map[string]struct{ Enum []string }
	}
	if err := json.Unmarshal(chat.Schema, &schema); err != nil {
		panic(err)
	}
	words := map[string]string{}
	for key, property := range schema.Properties {
		good, bad := property.Enum[0], property.Enum[1]
		words[key] = good
		if (bad == "faulty" && faulty) || (bad == "unmet" && goalUnmet) {
			words[key] = bad
		}
	}
	return llmtest.JSON(words)
}
