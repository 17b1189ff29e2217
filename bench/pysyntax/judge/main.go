// Command judge gives auditgate's verdict on Python syntax, for agree.py.
//
// It reads one JSON string of source a line, and answers each with a line of JSON.
package main

import (
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"

	"github.com/auditgate/auditgate/internal/language/python"
	"github.com/auditgate/auditgate/internal/language/python/pyvalid"
	"github.com/auditgate/auditgate/internal/syntax"
)

type verdict struct {
	Line    int    `json:"line"` // 0 if the source is valid
	Message string `json:"message"`
	Gap     bool   `json:"gap"` // tree-sitter could not parse all of it
}

func main() {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var source string
		if err := in.Decode(&source); errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		if err := out.Encode(judge(source)); err != nil {
			log.Fatal(err)
		}
	}
}

func judge(source string) verdict {
	file, err := syntax.ParseAs(python.Language().Dialect(), source)
	if err != nil {
		return verdict{Line: 1, Message: err.Error()}
	}
	for _, faults := range [][]syntax.Error{file.Errors, pyvalid.Check(file)} {
		if len(faults) > 0 {
			return verdict{Line: file.LineAt(faults[0].Offset), Message: faults[0].Message}
		}
	}
	return verdict{Gap: file.Root().HasError()}
}
