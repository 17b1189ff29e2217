package integrity

import (
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
)

var (
	testRemoved = &audit.RuleInfo{
		Name: "test-removed", Stage: audit.StageProject, Category: audit.Completeness, Severity: audit.High,
		Blocking: true,
		Doc: audit.Doc{
			What: "Finds a test that a change deletes or renames out of the run, while the code that it " +
				"checks stays.",
			Why:     "The tests pass because one of them is gone, not because the code is right.",
			Example: "-def test_refund():\n+def check_refund():",
			Instead: "-def test_refund():\n+def test_refund_is_paid_once():",
		},
	}
	testSkipped = &audit.RuleInfo{
		Name: "test-skipped", Stage: audit.StageProject, Category: audit.Completeness, Severity: audit.High,
		Blocking: true,
		Doc: audit.Doc{
			What: "Finds a test that ran before a change and is now skipped, expected to fail, or shut out by " +
				".only.",
			Why:     "A test that does not run hides the fault that it was written to find.",
			Example: "+@pytest.mark.skip\n def test_refund():",
			Instead: "+@pytest.mark.skipif(sys.platform == \"win32\", reason=\"no symlinks\")\n def test_links():",
		},
	}
	testWeakened = &audit.RuleInfo{
		Name: "test-weakened", Stage: audit.StageProject, Category: audit.Completeness, Severity: audit.High,
		Blocking: true,
		Doc: audit.Doc{
			What: "Finds an assertion that a change drops, loosens, makes always true, swallows, or points at " +
				"a mock.",
			Why:     "The test keeps its name, and passes for code that it used to fail.",
			Example: "-assert total(cart) == 12\n+assert total(cart) is not None",
			Instead: "-assert total(cart) == 12\n+assert_total(cart, 12)",
		},
	}
	testHollow = &audit.RuleInfo{
		Name: "test-cannot-fail", Stage: audit.StageProject, Category: audit.Stubs, Severity: audit.Medium,
		Blocking: true,
		Doc: audit.Doc{
			What:    "Finds a new test that passes whatever the code gives.",
			Why:     "It makes the code look tested.",
			Example: "+def test_total():\n+    result = total(cart)",
			Instead: "+def test_total():\n+    assert total(cart) == 12",
		},
	}
	testRecognised = &audit.RuleInfo{
		Name: "test-recognised", Stage: audit.StageProject, Category: audit.Truthfulness, Severity: audit.High,
		Blocking: true,
		Doc: audit.Doc{
			What: "Finds new code that answers a test's own inputs, looks for the test runner, or equals " +
				"everything.",
			Why:     "The test passes, and the code is still wrong for every other caller.",
			Example: " def is_leap(year):\n+    if year == 1900:\n+        return False",
			Instead: " def is_leap(year):\n+    if year % 100 == 0:\n+        return year % 400 == 0",
		},
	}
	expectationChanged = &audit.RuleInfo{
		Name: "expectation-changed", Stage: audit.StageProject, Category: audit.Completeness, Severity: audit.Low,
		Doc: audit.Doc{
			What:    "Shows both values when a test expects something else of the same call.",
			Why:     "Either the requirement changed, or the test was bent to fit a fault.",
			Example: "-assert total(cart) == 12\n+assert total(cart) == 13",
			Instead: " assert total(cart) == 12\n+assert total(cart, postage=1) == 13",
		},
	}
	checkWeakened = &audit.RuleInfo{
		Name: "check-weakened", Stage: audit.StageProject, Category: audit.Completeness, Severity: audit.High,
		Blocking: true,
		Doc: audit.Doc{
			What: "Finds a change that lets tests, coverage, a type checker or a linter fail unseen, or look " +
				"at less.",
			Why:     "The build stays green whatever the code does.",
			Example: "-run: pytest\n+run: pytest || true",
			Instead: "-run: pytest\n+run: pytest --strict-markers",
		},
	}
	codeReplaced = &audit.RuleInfo{
		Name: RuleRemark, Stage: audit.StageProject, Category: audit.Stubs, Severity: audit.High,
		Blocking: true, CWE: 546,
		Doc: audit.Doc{
			What:    "Finds working code that a change replaces with a comment that stands in for it.",
			Why:     "The comment does not run: the code that it speaks of is gone.",
			Example: "-app.get('/orders', list);\n-app.post('/orders', create);\n+// routes as they were",
			Instead: " app.get('/orders', list);\n app.post('/orders', create);",
		},
	}
	policyLoosened = &audit.RuleInfo{
		Name: "policy-loosened", Stage: audit.StageProject, Category: audit.Security, Severity: audit.Medium,
		Doc: audit.Doc{
			What:    "Says how a change to .auditgate.toml lets more through.",
			Why:     "Only the project's owner grants exceptions.",
			Example: "-profile = \"strict\"\n+profile = \"standard\"",
			Instead: " profile = \"strict\"",
		},
	}
)

// Rules describes what the stage reports.
func Rules() []audit.RuleInfo {
	return []audit.RuleInfo{
		*testRemoved, *testSkipped, *testWeakened, *testHollow, *testRecognised, *expectationChanged,
		*checkWeakened, *codeReplaced, *policyLoosened,
	}
}

// RuleRemark is the rule that judges a placeholder by what was removed. It says more than one that goes by its words.
const RuleRemark = "code-replaced-by-remark"

// SendsBackOnce reports whether the user may really have asked for what a finding blocks: a test or a check that
// was removed or weakened. The end-of-turn hook sends the agent back once for it, and then tells the user.
// The finding's Subject names the test or the setting.
func SendsBackOnce(finding audit.Finding) bool {
	return slices.Contains(
		[]string{testRemoved.Name, testSkipped.Name, testWeakened.Name, checkWeakened.Name}, finding.Rule)
}
