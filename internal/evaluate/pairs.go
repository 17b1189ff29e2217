package evaluate

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
)

// Pair is a task with a correct and a faulty solution. A single solution leaves the other side empty.
type Pair struct {
	ID string `json:"id"`
	// Path is optional. Its extension gives the language.
	Path     string `json:"path"`
	Goal     string `json:"goal"`
	Examples string `json:"examples"`
	Correct  string `json:"correct"`
	Buggy    string `json:"buggy"`
}

//go:embed pairs.txtar
var builtIn string

// BuiltIn returns the pairs that come with the program.
func BuiltIn() []Pair {
	fault := regexp.MustCompile(`«([^¦]*)¦([^»]*)»`)
	var pairs []Pair
	for _, file := range txtar.Parse([]byte(builtIn)).Files {
		goal, code, _ := strings.Cut(string(file.Data), "\n\n")
		pairs = append(pairs, Pair{
			ID: file.Name, Path: file.Name, Goal: goal,
			Correct: fault.ReplaceAllString(code, "$1"), Buggy: fault.ReplaceAllString(code, "$2"),
		})
	}
	return pairs
}

const (
	maxPairsBytes = 64 << 20
	pairsFormat   = `write one JSON object a line, with "correct" and "buggy" code, or with "code" and whether it ` +
		`"passes", and optionally "id", "path", "goal" and "examples"`
)

// ReadPairs reads JSON Lines. It ignores blank lines and unknown fields.
func ReadPairs(from io.Reader) ([]Pair, error) {
	raw, err := io.ReadAll(io.LimitReader(from, maxPairsBytes+1))
	if err != nil {
		return nil, err
	}
	if len(raw) > maxPairsBytes {
		return nil, fmt.Errorf("it is larger than %d MiB\nkeep a sample of its lines", maxPairsBytes>>20)
	}
	text, err := syntax.Decode(string(raw), audit.Markdown)
	if err != nil {
		return nil, fmt.Errorf("it is not text\n%s", pairsFormat)
	}
	var pairs []Pair
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		pair, err := parsePair([]byte(line))
		if err != nil {
			return nil, fmt.Errorf("line %d: %w\n%s", i+1, err, pairsFormat)
		}
		pair.ID = cmp.Or(pair.ID, fmt.Sprintf("line %d", i+1))
		pairs = append(pairs, pair)
	}
	if len(pairs) == 0 {
		return nil, fmt.Errorf("it holds no pairs\n%s", pairsFormat)
	}
	return pairs, nil
}

func parsePair(line []byte) (Pair, error) {
	var read struct {
		Pair
		ID     json.RawMessage `json:"id"` // a number as often as a string
		Code   string          `json:"code"`
		Passes *bool           `json:"passes"`
	}
	if err := json.Unmarshal(line, &read); err != nil {
		return Pair{}, err
	}
	pair := read.Pair
	if json.Unmarshal(read.ID, &pair.ID) != nil {
		pair.ID = string(bytes.TrimSpace(read.ID))
	}
	switch single := pair.Correct+pair.Buggy == "" && (read.Code != "" || read.Passes != nil); {
	case single && (strings.TrimSpace(read.Code) == "" || read.Passes == nil):
		return Pair{}, errors.New(`"code" or "passes" is missing or empty`)
	case single && *read.Passes:
		pair.Correct = read.Code
	case single:
		pair.Buggy = read.Code
	case strings.TrimSpace(pair.Correct) == "" || strings.TrimSpace(pair.Buggy) == "":
		return Pair{}, errors.New(`"correct" or "buggy" is missing or empty`)
	case pair.Correct == pair.Buggy:
		return Pair{}, errors.New(`"correct" and "buggy" are the same`)
	}
	return pair, nil
}

// Verdicts counts the pieces of code to be judged.
func Verdicts(pairs []Pair) (count int) {
	for _, pair := range pairs {
		count += min(len(pair.Correct), 1) + min(len(pair.Buggy), 1)
	}
	return count
}
