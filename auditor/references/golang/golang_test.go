package golang_test

import (
	"testing"

	"github.com/auditgate/auditgate/auditor/references/casetest"
	"github.com/auditgate/auditgate/auditor/references/golang"
)

func TestCases(t *testing.T) { casetest.Run(t, golang.Check) }
