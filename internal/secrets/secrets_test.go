package secrets

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/auditgate/auditgate/internal/audit"
)

const alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

func random(chance *rand.Rand, alphabet string, length int) string {
	word := make([]byte, length)
	for i := range word {
		word[i] = alphabet[chance.IntN(len(alphabet))]
	}
	return string(word)
}

func TestSecretsAreFoundAndMasked(t *testing.T) {
	chance := rand.New(rand.NewPCG(1, 2))
	word := func(length int) string { return random(chance, alphanumeric, length) }
	for name, test := range map[string]struct{ before, value, after string }{
		"github":          {`TOKEN = "ghp_`, word(36), `"`},
		"in a comment":    {"# was glpat-", word(20), ""},
		"in prose":        {"Sign in with ghp_", word(36), ". Then sync."},
		"ends a sentence": {"Publish with npm_", word(36), "."},
		"in a query":      {`get("https://maps.test/?key=AIza`, word(35), `&q=1")`},
		"any length":      {"client('sk-ant-api03-", word(60), "')"},
		"bearer":          {`{"Authorization": "Bearer `, "7" + word(30), `"}`},
		"annotated":       {`api_key: str = "`, "7" + word(30), `"`},
		"subscript":       {`os.environ["API_KEY"] = "`, "7" + word(30), `"`},
		"bytes":           {`SECRET = b"`, "7" + word(30), `"`},
		"hex":             {`api_key = "`, "77a7c1e0a1c7b3e0" + "97c3a1b0e7a9c2b1", `"`},
		"webhook":         {`post("https://chat.test/api/webhooks/918273645546372819/`, word(68), `")`},
		"aws":             {`id = "AKIA`, random(chance, "ABCDEFGHJKLMNPQRSTUVWYZ234567", 16), `"`},
		"stripe":          {`charge("sk_live_`, word(24), `")`},
		"generic":         {`api_key = "`, "7" + word(30), `"`},
		"in JSON":         {`"api_key = \"`, "7" + word(30), `\"\n",`},
		"dotenv":          {"SERVICE_SECRET=", "7q2" + word(30), ""},
		"password":        {`login(password="`, "k9#Lantern" + "-Fig81", `")`},
		"url":             {`DSN = "postgres://app:`, "7" + word(14), `@db.internal/shop"`},
		"long line": {
			strings.Repeat("monkey(a1234567890);", 900) + `t="ghp_`, word(36), `";` + strings.Repeat("f();", 900),
		},
		"private key": {
			"-----BEGIN RSA PRIVATE" + " KEY-----\n" + word(64) + "\n", word(64), "\n-----END RSA PRIVATE KEY-----",
		},
		"escaped lines": {
			`"-----BEGIN PRIVATE` + ` KEY-----\n` + word(64) + `\n`, word(64), `\n-----END PRIVATE KEY-----\n"`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			text := "first\r\nsecond\r" + test.before + test.value + test.after + "\nlast\n"
			masked, findings := Mask(text)
			if len(findings) != 1 || findings[0].Line != 3 {
				t.Fatalf("findings = %+v, want one on line 3", findings)
			}
			if strings.Contains(masked+findings[0].Evidence, test.value[:10]) {
				t.Errorf("the secret is still in %q", masked)
			}
			if len(masked) != len(text) || strings.Count(masked, `\n`) != strings.Count(text, `\n`) ||
				audit.CountLineEnds(masked) != audit.CountLineEnds(text) {
				t.Errorf("masking moved the text: %q", masked)
			}
			if again, findings := Mask(masked); again != masked || findings != nil {
				t.Errorf("masked text was masked again: %+v", findings)
			}
		})
	}
}

func TestLookAlikesPass(t *testing.T) {
	for _, text := range []string{
		`TOKEN = os.environ["GITHUB_TOKEN"]`,
		`HELP = "set token=<your-token-here>"`,
		`TOKEN = "ghp_` + strings.Repeat("x", 36) + `"`,
		`AWS = "AKIAIOSFODNN7EXAMPLE"`,
		`key = self.x509_sha256_digest` + "\n",
		"def sign(key: Ed25519PrivateKey | None): ...",
		"RegEnumKey = win32api.RegEnumKey\n",
		"// acts like s.ReadUint16LengthPrefixed, but",
		"golang.org/x/token v1.1.0 h1:Xl7Ap9dKaEs5kLoOQeQm" + "PWevfnk/DM5qcLcYlA8ys6Y=\n",
		`headers = {"Authorization": f"Bearer {access_token_for_user_2}"}`,
		`KEY = "sk-proj-not-a-real-key-only-for-the-unit-tests"`,
		`cache_key = "user-42-profile.v2"`,
		`{"a":"Security Key","82b0a720-127a-4788-b56d-d1d4b2d82eac":"Card"}`,
		`curl -H "Authorization: Token INSERTAUTHTOKENHERE" https://host.test`,
		`"key": "iVBORw0KGgoAAAANSUhEUgAAABAAAAAQCAYAAAAf8/9hAAAAGXRFWHRTb2Z0d2FyZQ",`,
		`"help": "Begins with -----BEGIN RSA PRIVATE` + ` KEY-----",` + "\n" +
			`"signingIsDisabledWithoutAValidPrivateKeyOrHost": "Ends with -----END RSA PRIVATE KEY-----"`,
		`token = base64UrlEncodedJwt;`,
		`DSN = f"postgres://{user}:{password2}@db/shop"`,
		`password = "${DB_PASSWORD_2}"`,
		`{web_password:"",web_port:8081,viewer:""}`,
		`'password="'+form.value1+'"'`,
		`curl -u "$USER:$TOKEN" https://host.test`,
		"if pem.startswith('-----BEGIN PRIVATE KEY-----'):\n    body = strip_markers_and_decode(pem, encoding)\n" +
			"    assert pem.endswith('-----END PRIVATE KEY-----')\n",
	} {
		if masked, findings := Mask(text); masked != text || findings != nil {
			t.Errorf("%q was taken for a secret: %+v", text, findings)
		}
	}
}

func TestAKeyOfALongTablePassesWhereverTheSearchIsCut(t *testing.T) {
	const row = `"82b0a720-127a-4788-b56d-d1d4b2d82eac":"Security Key",`
	for pad := range len(row) {
		text := `{"a":"Key` + strings.Repeat(" ", pad) + `",` + strings.Repeat(row, 60) + `"z":""}`
		if _, findings := Mask(text); findings != nil {
			t.Fatalf("after %d spaces: %+v", pad, findings[0])
		}
	}
}

func TestACopyWithoutContextIsMaskedToo(t *testing.T) {
	value := "7" + random(rand.New(rand.NewPCG(3, 4)), alphanumeric, 30)
	if masked := Hide("const apiKey =\n  '" + value + "';\nsend('" + value + "');\n"); strings.Contains(masked, value) {
		t.Errorf("a copy is left in %q", masked)
	}
}

func TestAValueIsFoundUnderNestedKeywords(t *testing.T) {
	value := "7" + random(rand.New(rand.NewPCG(3, 4)), alphanumeric, 30)
	if masked := Hide("auth:\n  token:\n   " + value + "\n"); strings.Contains(masked, value) {
		t.Errorf("the value is left in %q", masked)
	}
}

func TestATokenIsFoundWhereverItStandsInALongLine(t *testing.T) {
	chance := rand.New(rand.NewPCG(5, 6))
	for range 200 {
		token := "ghp_" + random(chance, alphanumeric, 36)
		text := strings.Repeat("key ghp_ ", chance.IntN(1000)) + token + strings.Repeat(" ghp_ key", chance.IntN(1000))
		if strings.Contains(Hide(text), token) {
			t.Fatalf("missed at offset %d of %d", strings.Index(text, token), len(text))
		}
	}
}

func BenchmarkMask(b *testing.B) {
	chance := rand.New(rand.NewPCG(7, 8))
	for name, text := range map[string]string{
		"code": strings.Repeat("def step(keys: list[int], token: str) -> int:\n"+
			"    return keys.index(token) + 1\n\n", 10_000),
		"image":    random(chance, alphanumeric, 1<<20),
		"keywords": strings.Repeat("curl password:// -----BEGIN key=a1234567890 ", 20_000),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Hide(text)
			}
		})
	}
}

func TestAKeyThatIsShownAsASampleIsHiddenButDoesNotBlock(t *testing.T) {
	value := "7" + random(rand.New(rand.NewPCG(5, 6)), alphanumeric, 30)
	for lead, blocks := range map[string]bool{
		" * example: token=": false, "Sec-WebSocket-Key: ": false, "RECAPTCHA_KEY=": false,
		"token=": true, "RECAPTCHA_SECRET_KEY=": true, "public static String token=": true,
	} {
		masked, findings := Mask(lead + value + "\n")
		if strings.Contains(masked, value) || len(findings) != 1 || findings[0].Blocking != blocks {
			t.Errorf("%q: %+v", masked, findings)
		}
	}
}
