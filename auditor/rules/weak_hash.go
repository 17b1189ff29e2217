package rules

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var weakHash = &Rule{
	Name:      "weak-hash",
	Category:  audit.Security,
	Severity:  audit.Low,
	CWE:       328,
	Languages: everyLanguage,
	SkipTests: true,
	Doc: audit.Doc{
		What: "Finds MD5, SHA-1 and older hashes, unless the call says that it is not for security.",
		Why: "Two inputs with the same digest can be made at will. That is harmless only in a cache key or the " +
			"like.",
		Example: "digest = hashlib.md5(document).hexdigest()",
		Instead: "digest = hashlib.sha256(document).hexdigest()",
	},
	Callees: []string{"hashlib.", "crypto.", "crypto-js.", "cryptography.", "crypto/md5.", "crypto/sha1.", "new"},
	RunCall: func(p *Pass, call *shape.Call) {
		if isWeakHash(p, call) && !call.Keyword("usedforsecurity").Exists() {
			p.Report(call.Node, Note{
				Message: "this hash has known collisions",
				Fix:     "use SHA-256, or in Python pass usedforsecurity=False if nothing relies on it for safety",
			})
		}
	},
}

func isWeakHash(p *Pass, call *shape.Call) bool {
	switch call.Name {
	case "hashlib.new", "crypto.createHash", "crypto.hash", "crypto.subtle.digest":
		algorithm, _ := p.ValueOf(call.Argument(0, "name")).Constant()
		return words.OneOf(strings.ReplaceAll(strings.ToLower(algorithm), "-", ""), "md2", "md4", "md5", "sha", "sha1")
	case "hashlib.md5", "hashlib.sha1", "crypto/md5.New", "crypto/md5.Sum", "crypto/sha1.New", "crypto/sha1.Sum",
		"crypto-js.MD5", "crypto-js.SHA1", "cryptography.hazmat.primitives.hashes.MD5",
		"cryptography.hazmat.primitives.hashes.SHA1":
		return true
	}
	_, algorithm, isCrypto := strings.Cut(call.Name, ".Hash.")
	return isCrypto && words.OneOf(algorithm, "MD2.new", "MD4.new", "MD5.new", "SHA.new", "SHA1.new")
}

// withoutRepeatedHashes drops a weak hash of which another rule has said more.
func withoutRepeatedHashes(findings []audit.Finding) []audit.Finding {
	said := map[int]bool{}
	for _, found := range findings {
		if found.Rule == weakPasswordHash.Name || found.Rule == weakCipher.Name {
			said[found.Line] = true
		}
	}
	return slices.DeleteFunc(findings, func(f audit.Finding) bool { return f.Rule == weakHash.Name && said[f.Line] })
}
