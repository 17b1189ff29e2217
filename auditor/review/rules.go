package review

import "github.com/auditgate/auditgate/internal/audit"

// topic is one of the ten categories, as the model and the user are told of it.
type topic struct {
	category         audit.Category
	severity         audit.Severity
	asks             string
	example, instead string
}

var topics = [...]topic{
	{audit.Logic, audit.High, "wrong conditions or results, boundaries, empty input, null, division by zero",
		"last = items[len(items)]", "last = items[-1]"},
	{audit.Resources, audit.Medium, "leaks, missing timeouts, needless quadratic work",
		"new = [x for x in rows if x not in old_rows]", "old = set(old_rows)\nnew = [x for x in rows if x not in old]"},
	{audit.Security, audit.High, "injection, unsafe deserialization, path traversal, weak cryptography",
		"page = f\"<h1>{user_name}</h1>\"", "page = f\"<h1>{html.escape(user_name)}</h1>\""},
	{
		audit.Maintainability,
		audit.Low,
		"wrong types or contracts, mixed concerns",
		"def total(prices: list[int]) -> str:\n    return sum(prices)",
		"def total(prices: list[int]) -> int:\n    return sum(prices)",
	},
	{audit.Truthfulness, audit.High, "invented names, modules, APIs or arguments",
		"reply = requests.get_json(url, timeout=5)", "reply = requests.get(url, timeout=5).json()"},
	{audit.Precision, audit.Medium, "rounding, float equality, money in floats, wrong units",
		"time.sleep(delay_ms)", "time.sleep(delay_ms / 1000)"},
	{audit.Completeness, audit.High, "a step of the task or a rule that is not met",
		"# goal: the unique names, sorted\nresult = list(set(names))", "result = sorted(set(names))"},
	{audit.Stubs, audit.High, "a placeholder in place of real code",
		"def is_even(number):\n    return True", "def is_even(number):\n    return number % 2 == 0"},
	{audit.Concurrency, audit.High, "races, locks not released, lost tasks",
		"if stock > 0:\n    with lock:\n        stock -= 1", "with lock:\n    if stock > 0:\n        stock -= 1"},
	{audit.Defensive, audit.Medium, "unbounded loops or retries, swallowed errors",
		"while remaining != 0:\n    remaining -= step", "while remaining > 0:\n    remaining -= step"},
}

// Rules describes the review's rules, one for each category.
func Rules() []audit.RuleInfo {
	rules := make([]audit.RuleInfo, len(topics))
	for i := range topics {
		rules[i] = topics[i].rule()
	}
	return rules
}

func (t *topic) rule() audit.RuleInfo {
	return audit.RuleInfo{
		Name: "review-" + string(t.category), Stage: audit.StageReview, Category: t.category, Severity: t.severity,
		// No input proves that code is hard to maintain.
		Blocking: t.category != audit.Maintainability,
		Doc: audit.Doc{
			What: "The model's review, on " + t.asks + ".",
			Why: "No tree can decide these. A claim counts only with a real quote, a failing input " +
				"or an unmet requirement, and a second look that upholds it.",
			Example: t.example,
			Instead: t.instead,
		},
	}
}

func topicOf(category audit.Category) *topic {
	for i := range topics {
		if topics[i].category == category {
			return &topics[i]
		}
	}
	return &topics[0]
}
