package secrets

// ownPatterns cover what gitleaks leaves out: providers' keys in other lengths
// than it knows, bearer tokens, webhooks, and passwords with punctuation or in a URL.
var ownPatterns = []*pattern{
	{
		id: providerKey,
		regex: lazyRegexp{
			source: `\b(sk-(?:ant|proj|svcacct|or)-[\w-]{32,}|(?:sk-|gsk_|xai-|hf_|r8_|whsec_)[A-Za-z0-9]{32,}|` +
				`GOCSPX-[\w-]{28}|AKIA[A-Z0-9]{16}\b|\d{8,10}:AA[\w-]{33})`,
		},
		keywords: []string{"sk-", "gsk_", "xai-", "hf_", "r8_", "whsec_", "gocspx-", "akia", ":aa"},
		entropy:  3.3,
		allowed:  []*allowlist{onlyWords},
	},
	{
		id:       bearerToken,
		regex:    lazyRegexp{source: `\bBearer ([\w.~+/-]{20,}=*)`},
		keywords: []string{"bearer "},
		entropy:  3.3,
		allowed:  []*allowlist{onlyWords},
	},
	{
		id:       "discord-webhook",
		regex:    lazyRegexp{source: `/api/webhooks/\d{17,20}/([\w-]{60,})`},
		keywords: []string{"/api/webhooks/"},
		entropy:  4,
	},
	{
		id: passwordLiteral,
		regex: lazyRegexp{
			source: `(?i)passw(?:or)?d["']?(?:: ?\w+)? ?:?[=:] ?["']{1,2}([^"'\s\\,;)}\]+.][^"'\s\\]{9,79})["']`,
		},
		keywords: []string{"passwd", "password"},
		entropy:  3.4,
		reach:    120,
		clues:    []string{`"`, "'"},
		allowed:  []*allowlist{notAPassword},
	},
	{
		id:       passwordInURL,
		regex:    lazyRegexp{source: `://[\w.%-]*:([^"'\s\\/@,]{8,80})@[\w.-]+`},
		keywords: []string{"://"},
		entropy:  2.9,
		reach:    200,
		clues:    []string{"@"},
		allowed: []*allowlist{
			notAPassword,
			{
				target: "match",
				regex: lazyRegexp{
					source: `@(?:localhost|127\.0\.0\.1|(?:.*\.)?example\.\w+|.*\.(?:example|test|invalid))$`,
				},
			},
		},
	},
}

// onlyWords passes a value with no long run of letters and digits, as "sk-proj-key-for-the-tests".
var onlyWords = &allowlist{regex: lazyRegexp{source: `^(?:[A-Za-z]{0,14}\d{0,4}(?:[_.-]|$))+$`}}

// notAPassword passes words without a digit, templates, hashes and test values.
var notAPassword = &allowlist{
	regex:     lazyRegexp{source: `^\D*$|^[^A-Za-z]*$|[{<(\[].*[}>)\]]|^[$%]|\$.*\$`},
	stopwords: []string{"pass", "ssword", "secret", "test", "fake", "wrong"},
}
