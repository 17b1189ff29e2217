// Package secrets finds credentials in text and masks them.
//
// What matches a pattern, of gitleaks' default set or a few more, is certain and
// gets a finding. What only stands in a credential's place, such as after
// "password =", is hidden with no finding. A mask is as long as what it hides, so
// lines and offsets keep their meaning and code still parses. Masking masked text
// changes nothing.
package secrets

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
)

// Rule describes the findings of this package.
var Rule = audit.RuleInfo{
	Name: audit.RuleSecret, Stage: audit.StageSentinel, Category: audit.Security,
	Severity: audit.Critical, Blocking: true, CWE: 798,
	Doc: audit.Doc{
		What:    "Finds API keys, tokens, private keys and passwords written into code, comments or prose.",
		Why:     "Everyone who can read the file, or its history, can use the credential.",
		Example: `TOKEN = "ghp_<36 random characters>"`,
		Instead: `TOKEN = os.environ["GITHUB_TOKEN"]`,
	},
}

// Mask returns the text with every credential hidden, and a finding for each
// that is certain. A finding's Subject is the kind of secret.
func Mask(text string) (string, []audit.Finding) { return MaskFile("", text) }

// MaskFile is Mask for a file, whose name may say that its bare words are values and not code.
func MaskFile(path, text string) (string, []audit.Finding) {
	found, suspects := find(text, formOf(path))
	if len(found) == 0 && len(suspects) == 0 {
		return text, nil
	}
	hiding := hidingOf(text, found, suspects)
	masked := hiding.apply(text)
	var findings []audit.Finding
	line, counted := 1, 0
	for _, s := range found {
		line += audit.CountLineEnds(text[counted:s.start])
		counted = s.start
		finding := Rule.Finding(line, excerpt(masked, s.start),
			fmt.Sprintf("a secret (%s) is written into the text", s.kind),
			"read it from the environment or a secret store, and have the owner revoke this one")
		finding.Subject = s.kind
		start, _ := lineAround(text, s.start, reachBefore, 0)
		finding.Blocking = s.kind != genericKey || !isShownAsHarmless(text[start:s.start])
		finding.Identity = fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(s.values, "\n"))))
		findings = append(findings, finding)
	}
	return masked, findings
}

// CouldBeMadeUp reports whether a finding is of a secret that anyone can invent, as for a test, unlike a token that
// a service issued.
func CouldBeMadeUp(finding audit.Finding) bool {
	return finding.Rule == audit.RuleSecret && slices.Contains([]string{
		passwordLiteral, passwordInURL, genericKey, privateKey, bearerToken, "jwt", "jwt-base64",
		"curl-auth-user", "curl-auth-header", "kubernetes-secret-yaml", "hashicorp-tf-password",
		"nuget-config-password",
	}, finding.Subject)
}

// Hide is Mask for a caller that has no use for the findings.
func Hide(text string) string { return HideFile("", text) }

// HideFile is MaskFile for a caller that has no use for the findings.
func HideFile(path, text string) string {
	masked, _ := MaskFile(path, text)
	return masked
}

// HideCopies hides, in each of the texts, the secrets that source gives away.
func HideCopies(source string, texts ...*string) {
	found, suspects := find(source, anyText)
	if copies := hidingOf(source, found, suspects).copies; len(copies) > 0 {
		hide := replacer(copies)
		for _, text := range texts {
			*text = hide.Replace(*text)
		}
	}
}

// excerpt is the line around an offset, cut short if it is long.
func excerpt(text string, at int) string {
	const reach = 80
	start, end := lineAround(text, at, reach, reach)
	return strings.TrimSpace(strings.ToValidUTF8(text[start:end], ""))
}

// lineAround returns the bounds of the line that holds an offset, going no
// further than before and after it.
func lineAround(text string, at, before, after int) (start, end int) {
	start, end = max(at-before, 0), min(at+after, len(text))
	start += strings.LastIndexAny(text[start:at], "\r\n") + 1
	if i := strings.IndexAny(text[at:end], "\r\n"); i >= 0 {
		end = at + i
	}
	return start, end
}
