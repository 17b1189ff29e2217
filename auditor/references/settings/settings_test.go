package settings_test

import (
	"testing"

	"github.com/auditgate/auditgate/auditor/references/casetest"
	"github.com/auditgate/auditgate/auditor/references/settings"
)

func TestCases(t *testing.T) { casetest.Run(t, settings.Check) }
