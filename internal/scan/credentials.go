package scan

import (
	"path"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/scan/health"
	"github.com/auditgate/auditgate/internal/scan/survey"
	"github.com/auditgate/auditgate/internal/secrets"
	"github.com/auditgate/auditgate/internal/words"
)

// credential is a reported key or password with its surroundings, all in lower case.
type credential struct {
	*health.Finding
	// lead is the part of the line before the value.
	file, line, lead, around string
}

// isNoRealSecret is true of a key or password that its surroundings show to guard nothing.
func isNoRealSecret(finding *health.Finding) bool {
	isPassword := finding.Rule == "hardcoded-password"
	if finding.Rule != audit.RuleSecret && !isPassword {
		return false
	}
	c := credential{Finding: finding, file: strings.ToLower(finding.Path)}
	c.line = strings.ToLower(strings.TrimLeft(finding.Evidence, " \t"))
	c.lead, _, _ = strings.Cut(c.line, "masked")
	if finding.Excerpt != nil {
		c.around = strings.ToLower(strings.Join(finding.Excerpt.Lines, "\n"))
	}
	// A token in a service's own form was issued by it, so it takes more to excuse one.
	couldBeMadeUp := isPassword || secrets.CouldBeMadeUp(finding.Finding)
	return c.isShownToUsers() || c.isForBrowsers() ||
		couldBeMadeUp && (c.isNamedPublic() || c.isIllustration() || c.isForTrials())
}

func (c *credential) isShownToUsers() bool {
	return words.OneOf(path.Ext(c.file), ".po", ".pot") || strings.HasPrefix(c.line, "placeholder:") ||
		strings.Contains(c.around, `placeholder="`) && strings.HasSuffix(c.file, ".html") ||
		c.Role == survey.Example && words.ContainsAny(c.line, "_test_", "example") ||
		!c.Ships() && words.ContainsAny(c.around, "not real", "not a real", "made up", "randomly generated")
}

// isForBrowsers is true of what a site gives to every visitor: a client's ID, Firebase's settings, the key of a
// documentation search, and the Google key in a page that a test recorded.
func (c *credential) isForBrowsers() bool {
	return strings.HasSuffix(strings.TrimRight(c.lead, `"' :=`), "clientid") ||
		strings.Contains(c.around, "indexname") && strings.Contains(c.around, "appid") ||
		c.Subject == "gcp-api-key" && (strings.Contains(c.around, "authdomain") || words.Has(c.file, "cassettes"))
}

func (c *credential) isNamedPublic() bool {
	return words.ContainsAny(c.lead, "captcha_key", "captchakey", "sitekey", "site_key", "public", "publishable") &&
		!words.ContainsAny(c.lead, "secret", "private")
}

// isIllustration is true in documentation, and of a setting that is commented out to show its form.
func (c *credential) isIllustration() bool {
	isSettings := words.OneOf(path.Ext(c.file), ".yml", ".yaml", ".toml", ".ini", ".conf", ".cfg")
	return words.HasAnyPrefix(c.line, "* ", "//\t", ">>> ", "/// ") ||
		words.HasAnyPrefix(c.line, "#", "//") && (isSettings || words.ContainsAny(c.line, "example:", "e.g.")) ||
		words.ContainsAny(c.line, `"example":`, "for example", "//example.com") ||
		words.ContainsAny(c.around, `"example"`, "=example&") ||
		words.Has(c.file, "sample", "example", "examples", "demo", "seeds", "schema", "openapi")
}

// isForTrials is true of what a test's helper or a CI job makes up for a service that it starts itself.
func (c *credential) isForTrials() bool {
	inCI := strings.HasPrefix(c.file, ".github/workflows/") || words.Has(c.file, "ci", "circleci", "travis")
	file := strings.NewReplacer("latest", "", "contest", "", "attest", "", "speedtest", "").Replace(c.file)
	return inCI && words.ContainsAny(c.line, "password", "//127.0.0.1", "//localhost") ||
		strings.Contains(file, "test") ||
		words.Has(c.file, "e2e", "mock", "mocks") || words.ContainsAny(c.lead, "test_", "fixture", "e2e") &&
		!strings.Contains(c.lead, "latest")
}
