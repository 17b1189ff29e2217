package secrets

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// In each shape, § stands for the credential.
var shapes = map[string][]string{
	"app.py": {
		`password = "§"`, `DB_PASSWORD: Final[str] = '§'`, "SECRET_KEY = (\n    \"§\"\n)", "pw = \\\n  '§'",
		"API_KEY = (\n  'first-1'\n  '§'\n)", `password = """§"""`, `connect(user="a", passwd=b"§")`,
		`if form["password"] == "§":`, `os.getenv("SMTP_PASS", "§")`, `smtp.login(user(), "§")`,
		`get(url, auth=("ann", "§"))`, `{"Authorization": "Basic §"}`, `run(["mysql", "--password", "§"])`,
		`DSN = "Server=db;Uid=a;Pwd=§;"`, `DSN = "host=db password=§ user=a"`, `URL = "amqp://ann:§@localhost/"`,
		`get("https://host.test/?password=§&a=1")`, `run("ALTER USER a WITH PASSWORD '§'")`, "# password: §",
		`compare_digest(form.password, "§")`, `"source": ["password = \"§\"\n"]`,
	},
	"app.js": {`const secret = process.env.JWT_SECRET || "§";`, `x = {password: '§'}`, `user.setPassword("§")`},
	"app.go": {`const password string = "§"`, `secret := []byte("§")`, `r.SetBasicAuth("ann", "§")`},
	"run.sh": {
		"export PGPASSWORD=§",
		"tool --password § -v",
		"mysql -u a -p§ shop",
		"curl -u ann:§ host",
		"A=${DB_PASSWORD:-§}",
		`curl -H "X-Api-Key: §"`,
	},
	".env": {"DB_PASSWORD=§", "\ufeffdb_pass = § # live\r", `SECRET="§"`, "CONNECTION=Server=a;Password=§;"},
	"a.yml": {
		"password: §",
		"password: >-\n  §",
		"- name: DB_PASSWORD\n  value: §",
		"db: {password: §, user: a}",
		"- API_TOKEN=§",
	},
	"a.json": {`{"password": "§"}`, `{"name": "DB_PASSWORD", "value": "§"}`, "{\"secret\":\n  \"§\"}"},
	"a.xml": {
		"<password>§</password>",
		`<add key="Password" value="§"/>`,
		"<a:secret>\n §\n</a:secret>",
		"<key>Password</key>\n<string>§</string>",
	},
	"a.ini":  {"spring.datasource.password=§", "Password\t=\t§", "api.key: §", "requirepass §"},
	".netrc": {"machine host login ann password §"},
	"a.sql":  {"CREATE USER a IDENTIFIED BY '§';"},
	"":       {"DB_PASSWORD=§", "password: §", "export PGPASSWORD=§"},
}

func TestAValueInACredentialsPlaceIsHidden(t *testing.T) {
	for path, texts := range shapes {
		for _, shape := range texts {
			for _, value := range []string{"hunter22", "Kq7!x@9z", "plum7#Kettle9Zr"} {
				text := strings.ReplaceAll(shape, "§", value) + "\nregion = north\n"
				masked := HideFile(path, text)
				if at := strings.Index(text, value); strings.Contains(masked, value[:5]) ||
					masked[at+len(value):] != text[at+len(value):] {
					t.Errorf("%s: %q became %q", path, text, masked)
				}
				if again, findings := MaskFile(path, masked); again != masked || findings != nil {
					t.Errorf("%s: %q was masked again: %q", path, masked, again)
				}
			}
		}
	}
}

func TestAValueWithAnEscapeIsHidden(t *testing.T) {
	if masked := Hide(`password = "\u0418plum"`); strings.Contains(masked, "plum") {
		t.Errorf("got %s", masked)
	}
}

func TestCodeAndLabelsAreLeftAlone(t *testing.T) {
	for path, texts := range map[string][]string{
		"app.py": {
			`print("password: ", eval(x1), "!")`, `password = f"{eval(x1)}"`, "password = read1()",
			"password=args.password2",
			"pw1 = 1\nPASSWORD=pw1", `password: "SecretStr"`, `private_key: "Ed25519Key" = None`, `"password=%s" % x1`,
			`password = "a%s1" % b`, `run("SET password=:new1")`, `token = "ident"`,
			`if a: b = d["password"], "other1"`,
			"CREATE_SECRET = 0x00000020", "SECRET=0xFFFF", "class Secret:\n    \"\"\"Holds-1\"\"\"",
		},
		"app.ts": {
			"secret: Uint8Array", `typeof secret === "object"`, `/*password="*/eval(x1)/*"*/`,
			"<Password>{a1}</Password>",
			`/password="a/;eval(x1);/"/`, "password = `${a1}`",
		},
		"run.sh": {
			`PASSWORD="a$(./x1)"`, "PASSWORD=$(cat f1)", "PASSWORD=`pwgen`",
			`echo "password="; eval $1; echo ""`, "PASSWORD=$1",
		},
		"package.json": {
			`"generate-password": "^1.7.1"`, `"password": "Password"`, `"password": true,`,
			`"set-password": "node a/b1.js"`,
		},
		"a.yml": {
			"password:\n  type: string", "password: ${{ secrets.A1 }}", "password: *shared1", "secret: false",
		},
		".env": {"PASSWORD=\nREGION=north1"},
	} {
		for _, text := range texts {
			if masked := HideFile(path, text); masked != text {
				t.Errorf("%s: %q became %q", path, text, masked)
			}
		}
	}
}

func TestOnlyACertainPasswordInSettingsBlocks(t *testing.T) {
	for value, blocks := range map[string]bool{
		"Rw4#tz8Qp": true, "Winter24": true, "postgres": false, "db-creds-v2": false, "bin/cli2.js": false,
		"#ff00aa88": false, "Passw0rd!": false, "${DB_1}": false,
	} {
		text := `{"password": "` + value + `"}`
		_, findings := MaskFile("config/db.json", text)
		if len(findings) > 0 != blocks || blocks && !CouldBeMadeUp(findings[0]) {
			t.Errorf("%s: %+v", value, findings)
		}
		if _, findings := MaskFile("db.example.json", text); findings != nil {
			t.Errorf("%s blocks in a sample", value)
		}
	}
}

func TestAMaskTellsTheRulesWhatItsValueWould(t *testing.T) {
	chance := rand.New(rand.NewPCG(9, 10))
	for range 2000 {
		value := random(chance, "abcdeXY12-_!%{}$ ", 4+chance.IntN(5))
		mask := strings.Split(Hide(`passphrase = "`+value+`"`), `"`)[1]
		if IsStandIn(mask, "passphrase") != IsStandIn(value, "passphrase") ||
			LooksGenerated(mask) != LooksGenerated(value) {
			t.Fatalf("%q became %q", value, mask)
		}
	}
	if parts := strings.Split(Hide(`pw == "abc1" or pw == "abc2"`), `"`); parts[1] == parts[3] || !HoldsMask(parts[1]) {
		t.Errorf("two values got the masks %q", parts)
	}
}

func TestMaskingKeepsLengthAndLinesOfAnyText(t *testing.T) {
	chance := rand.New(rand.NewPCG(11, 12))
	parts := strings.Split("password|Authorization|cookie|login(|curl -u |"+
		"://|=|:|: |,|\"|'|\\|`|\n|\r\n| |<|>|</|(|{|}|@|;|a1b2|é|value|Basic ", "|")
	for range 20_000 {
		var text strings.Builder
		for range chance.IntN(12) {
			text.WriteString(parts[chance.IntN(len(parts))])
		}
		masked := HideFile([]string{"", "a.sh", "a.yml"}[chance.IntN(3)], text.String())
		if len(masked) != text.Len() || strings.Count(masked, "\n") != strings.Count(text.String(), "\n") {
			t.Fatalf("%q became %q", text.String(), masked)
		}
	}
}
