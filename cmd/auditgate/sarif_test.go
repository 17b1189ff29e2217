package main

import (
	"encoding/json"
	"fmt"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/rogpeppe/go-internal/testscript"
)

// codeFlows is the script command "code-flows". It holds the last output to SARIF's schema, and prints its code flows.
func codeFlows(ts *testscript.TestScript, _ bool, _ []string) {
	var log sarif.Report
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &log))
	ts.Check(log.Validate())
	for _, result := range log.Runs[0].Results {
		for _, flow := range result.CodeFlows {
			for _, thread := range flow.ThreadFlows {
				fmt.Fprintln(ts.Stdout(), *result.RuleID)
				for _, step := range thread.Locations {
					at := step.Location.PhysicalLocation
					fmt.Fprintf(ts.Stdout(), "  %s:%d: %s\n",
						*at.ArtifactLocation.URI, *at.Region.StartLine, *step.Location.Message.Text)
				}
			}
		}
	}
}
