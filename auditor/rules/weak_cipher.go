package rules

import (
	"cmp"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var weakCipher = &Rule{
	Name:      "weak-cipher",
	Category:  audit.Security,
	Severity:  audit.Low,
	CWE:       327,
	Languages: everyLanguage,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds DES, RC4, ECB mode, a fixed IV, SSL and early TLS, and MD5 or SHA-1 over a secret.",
		Why:     "Each has practical attacks. Only an old format that demands one is a reason to keep it.",
		Example: "from Crypto.Cipher import AES\ncipher = AES.new(key, AES.MODE_ECB)",
		Instead: "from Crypto.Cipher import AES\ncipher = AES.new(key, AES.MODE_GCM)",
	},
	Callees: []string{
		"Crypto.", "Cryptodome.", "cryptography.", "ssl.", "crypto.", "hashlib.", "new", "NewCipher",
		"NewTripleDESCipher",
	},
	RunCall: func(p *Pass, call *shape.Call) {
		if start := initialVector(call); start.Exists() && isFixedBytes(flow.Origin(start)) {
			p.Report(start, Note{
				Message: "with a fixed IV, equal texts encrypt alike",
				Fix:     "draw a new one for each message",
				CWE:     329,
			})
		}
		if isBrokenCipher(call) {
			note := Note{
				Message: "this algorithm or mode is broken",
				Fix:     "use AES-GCM to encrypt, HMAC-SHA-256 to sign, and TLS 1.2 or later",
			}
			if strings.HasPrefix(call.Name, "hashlib.") {
				note.CWE = weakHash.CWE
			}
			p.Report(call.Node, note)
		}
	},
}

func isBrokenCipher(call *shape.Call) bool {
	switch name := call.Name; {
	case words.HasAnyPrefix(name, "Crypto.Cipher.", "Cryptodome.Cipher.", "cryptography.hazmat."):
		return words.Has(name, "DES", "ARC", "Blowfish", "ECB") && !strings.Contains(name, "()") ||
			shape.LastName(call.Arg(1)) == "MODE_ECB"
	case name == "ssl.SSLContext":
		return words.OneOf(shape.LastName(call.Argument(0, "protocol")), "PROTOCOL_SSLv2", "PROTOCOL_SSLv3",
			"PROTOCOL_TLSv1", "PROTOCOL_TLSv1_1")
	case name == "crypto.createCipher": // it derives the key with one round of MD5, and never varies the IV
		return true
	case name == "crypto.createCipheriv":
		algorithm, _ := call.Arg(0).Constant()
		return words.Has(algorithm, "des", "rc", "ecb", "bf")
	case name == "hashlib.md5", name == "hashlib.sha1":
		return mentions(fastHashInput(call), words.NamesKey)
	}
	return words.OneOf(call.Name, "crypto/des.NewCipher", "crypto/des.NewTripleDESCipher", "crypto/rc4.NewCipher")
}

func initialVector(call *shape.Call) Node {
	switch {
	case call.Name == "crypto.createCipheriv":
		return call.Arg(2)
	case strings.HasSuffix(call.Name, ".Cipher.AES.new"):
		return cmp.Or(call.Argument(2, "iv"), call.Keyword("nonce"))
	case strings.HasPrefix(call.Name, "cryptography.") && words.OneOf(call.Method, "CBC", "CTR", "GCM"):
		return call.Arg(0)
	}
	return Node{}
}

func isFixedBytes(n Node) bool {
	repeated, operator, _ := shape.Operation(n)
	return shape.IsString(n) || operator == "*" && shape.IsString(repeated) || shape.Calls(n, "Buffer.alloc") ||
		shape.Calls(n, "bytes", "Buffer.from") && shape.IsScalar(shape.CallAt(n).Arg(0))
}
