package deps

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func collect(files map[string]string) Inventory {
	return Collect(slices.Sorted(maps.Keys(files)), func(file string) (string, error) { return files[file], nil })
}

func describe(dependencies []Dependency) []string {
	var lines []string
	for _, d := range dependencies {
		line := fmt.Sprintf("%s:%d %s=%s %s", d.Path, d.Line, d.Name, d.Version, d.Scope)
		if d.DevOnly && d.Scope == Indirect {
			line += " dev"
		}
		if d.Unlisted {
			line += " unlisted"
		}
		lines = append(lines, line)
	}
	return lines
}

var projects = map[string]struct {
	files map[string]string
	want  []string
}{
	"requirements": {
		map[string]string{
			"requirements.txt": "# pins\n-r base.txt\nRequests[socks] == 2.32.3 ; python_version > '3'  # why\n" +
				"flask\nidna==3.7 \\\n    --hash=sha256:ab\nsix==1.*\n" +
				"mine @ git+https://example.test/mine\n./local\nhttps://example.test/a.whl\n",
			"base.txt":             "-r requirements.txt\n--requirement=more/a.pip\n",
			"more/a.pip":           "-r ../base.txt\npyyaml==5.3\n-e git+https://example.test/x.git@main#egg=fork\n",
			"requirements/dev.in":  "pytest>=8\n",
			"requirements/dev.txt": "pytest==8.1.0\n",
		},
		[]string{
			"requirements.txt:3 Requests=2.32.3 runtime",
			"requirements.txt:4 flask= runtime",
			"requirements.txt:5 idna=3.7 runtime",
			"requirements.txt:7 six= runtime",
			"requirements.txt:8 mine= runtime unlisted",
			"requirements.txt:10 a.whl= runtime unlisted",
			"requirements/dev.in:1 pytest=8.1.0 development",
			"requirements/dev.txt:1 pytest=8.1.0 development",
			"more/a.pip:2 pyyaml=5.3 runtime",
			"more/a.pip:3 fork= runtime unlisted",
		},
	},
	"setuptools": {
		map[string]string{
			"pyproject.toml": "[tool.setuptools.dynamic]\ndependencies = {file = ['needs.txt']}\n",
			"needs.txt":      "six==1.0\n",
		},
		[]string{"needs.txt:1 six=1.0 runtime"},
	},
	"uv": {
		map[string]string{
			"pyproject.toml": "[project]\nname = 'app'\ndependencies = [\n  'Jinja2>=3',\n]\n" +
				"optional-dependencies.all = ['app[x]', 'rich']\n" +
				"[dependency-groups]\ndev = ['pytest', {include-group = 'x'}]\n",
			"uv.lock": "[[package]]\nname = 'app'\nsource = {editable = '.'}\n" +
				"[[package]]\nname = 'jinja2'\nversion = '3.1.4'\ndependencies = [{name = 'markupsafe'}]\n" +
				"[[package]]\nname = 'markupsafe'\nversion = '2.1.5'\n" +
				"[[package]]\nname = 'pytest'\nversion = '8.0.0'\ndependencies = [{name = 'pluggy'}]\n" +
				"[[package]]\nname = 'pluggy'\nversion = '1.5.0'\n",
		},
		[]string{
			"pyproject.toml:4 Jinja2=3.1.4 runtime",
			"pyproject.toml:6 rich= optional",
			"pyproject.toml:8 pytest=8.0.0 development",
			"uv.lock:9 markupsafe=2.1.5 indirect",
			"uv.lock:16 pluggy=1.5.0 indirect dev",
		},
	},
	"poetry": {
		map[string]string{
			"pyproject.toml": "[tool.poetry.dependencies]\npython = '^3.9'\nhttpx = {version = '^0.27'}\n" +
				"click = '8.1.7'\n[tool.poetry.group.qa.dependencies]\nruff = '*'\n",
			"poetry.lock": "[[package]]\nname = 'httpx'\nversion = '0.27.2'\n" +
				"[package.dependencies]\nanyio = '*'\n[[package]]\nname = 'anyio'\nversion = '4.4.0'\n",
		},
		[]string{
			"pyproject.toml:3 httpx=0.27.2 runtime",
			"pyproject.toml:4 click=8.1.7 runtime",
			"pyproject.toml:6 ruff= development",
			"poetry.lock:7 anyio=4.4.0 indirect",
		},
	},
	"pipenv": {
		map[string]string{
			"Pipfile": "[packages]\nflask = '*'\n",
			"Pipfile.lock": "{\"default\": {\"flask\": {\"version\": \"==3.0.0\"}},\n" +
				"\"develop\": {\"nose\": {\"version\": \"==1.3.7\"}}}",
		},
		[]string{"Pipfile:2 flask=3.0.0 runtime", "Pipfile.lock:2 nose=1.3.7 indirect dev"},
	},
	"npm workspace": {
		map[string]string{
			"web/package.json": "{\"dependencies\": {\n\"ms\": \"^2.1.0\",\n\"old\": \"npm:@a/b@1.0.0\",\n" +
				"\"near\": \"file:../near\"},\n\"devDependencies\": {\"tap\": \"1.2\"}}",
			"package-lock.json": "{\"packages\": {\"\": {},\n" +
				"\"node_modules/x/node_modules/ms\": {\"version\": \"1.0.0\", \"dev\": true},\n" +
				"\"node_modules/ms\": {\"version\": \"2.1.3\"}}}",
		},
		[]string{
			"web/package.json:2 ms=2.1.3 runtime",
			"web/package.json:3 @a/b=1.0.0 runtime",
			"web/package.json:4 near= runtime unlisted",
			"web/package.json:5 tap= development",
			"package-lock.json:2 ms=1.0.0 indirect dev",
		},
	},
	"npm 6": {
		map[string]string{
			"package-lock.json": "{\"dependencies\": {\"a\": {\"version\": \"1.0.0\",\n" +
				"\"dependencies\": {\"b\": {\"version\": \"2.0.0\"}}}}}",
		},
		[]string{"package-lock.json:1 a=1.0.0 indirect", "package-lock.json:2 b=2.0.0 indirect"},
	},
	"yarn": {
		map[string]string{
			"one/yarn.lock": "# yarn lockfile v1\n\"@a/b@^1.0.0\", \"@a/b@^1.1.0\":\n  version \"1.2.0\"\n" +
				"  dependencies:\n    version \"^9\"\n",
			"two/yarn.lock": "__metadata:\n  version: 8\n\"app@workspace:.\":\n  version: 0.0.0-use.local\n" +
				"\"ms@npm:^2.1.1, ms@npm:2.1.3\":\n  version: 2.1.3\n",
		},
		[]string{"one/yarn.lock:2 @a/b=1.2.0 indirect", "two/yarn.lock:5 ms=2.1.3 indirect"},
	},
	"pnpm": {
		map[string]string{
			"five/pnpm-lock.yaml": "lockfileVersion: 5.4\npackages:\n  /@a/b/1.0.0_c@2.0.0: {dev: true}\n",
			"nine/pnpm-lock.yaml": "lockfileVersion: '9.0'\npackages:\n  '@a/b@1.0.0': {}\nsnapshots:\n" +
				"  '@a/b@1.0.0(c@2.0.0)': {}\n",
		},
		[]string{"five/pnpm-lock.yaml:3 @a/b=1.0.0 indirect dev", "nine/pnpm-lock.yaml:3 @a/b=1.0.0 indirect"},
	},
	"cargo": {
		map[string]string{
			"Cargo.toml": "[dependencies]\nserde = '1.0.1'\nown = {path = 'own'}\nshared.workspace = true\n" +
				"[target.'cfg(unix)'.dev-dependencies.r]\npackage = 'rand'\nversion = '=0.8.5'\n",
			"Cargo.lock": "[[package]]\nname = 'own'\nversion = '0.1.0'\n" +
				"[[package]]\nname = 'serde'\nversion = '1.0.200'\nsource = 'registry+x'\n",
		},
		[]string{
			"Cargo.toml:2 serde=1.0.200 runtime",
			"Cargo.toml:3 own= runtime unlisted",
			"Cargo.toml:5 rand=0.8.5 development",
		},
	},
	"go releases": {
		map[string]string{
			"a/go.mod": "module m\ngo 1.23.0\ntoolchain go1.24rc2\n",
			"b/go.mod": "module m\ngo 1.23.4\ntoolchain default\n",
			"c/go.mod": "module m\ngo 1.23.0\n",
		},
		[]string{"a/go.mod:3 stdlib=v1.24.0-rc.2 runtime", "b/go.mod:2 stdlib=v1.23.4 runtime"},
	},
	"named pylock": {
		map[string]string{"pylock.web.toml": "[[packages]]\nname = \"six\"\nversion = \"1.0\"\n"},
		[]string{"pylock.web.toml:2 six=1.0 indirect"},
	},
	"go": {
		map[string]string{
			"go.mod": "module m\nrequire (\n\ta.test/a v1.0.0\n\tb.test/b v1.0.0 // indirect\n\tc.test/c v1.0.0\n)\n" +
				"replace a.test/a => d.test/d v1.1.0\nreplace c.test/c => ../c\n",
		},
		[]string{
			"go.mod:7 d.test/d=v1.1.0 runtime",
			"go.mod:4 b.test/b=v1.0.0 indirect",
			"go.mod:5 c.test/c= runtime unlisted",
		},
	},
}

func TestFormats(t *testing.T) {
	for name, project := range projects {
		t.Run(name, func(t *testing.T) {
			inventory := collect(project.files)
			diff := cmp.Diff(project.want, describe(inventory.Dependencies))
			if diff != "" || inventory.Failures != nil {
				t.Errorf("failures %v\n%s", inventory.Failures, diff)
			}
		})
	}
}

func TestBadFileIsNamedAndTheRestIsRead(t *testing.T) {
	for file, text := range map[string]string{
		"package.json":     `{"dependencies": `,
		"a/package.json":   "[]",
		"b/package.json":   `{"a":` + strings.Repeat("[", 1e6),
		"pyproject.toml":   "[project\n",
		"Cargo.toml":       "a = " + strings.Repeat("[", 1e7),
		"go.mod":           "require (",
		"yarn.lock":        "<<<<<<< HEAD\n",
		"pnpm-lock.yaml":   "a: [",
		"requirements.txt": "flask = 1\n",
		"Gemfile":          "gem 'rails'\n",
	} {
		inventory := collect(map[string]string{file: text, "z/requirements.txt": "six\n"})
		if len(inventory.Failures) != 1 || inventory.Failures[0].Path != file || len(inventory.Dependencies) != 1 {
			t.Errorf("%s: %d failures, %v", file, len(inventory.Failures), describe(inventory.Dependencies))
		}
	}
}

func TestDamagedFilesGiveLinesThatExist(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		files := maps.Clone(projects[rapid.SampledFrom(slices.Sorted(maps.Keys(projects))).Draw(t, "project")].files)
		file := rapid.SampledFrom(slices.Sorted(maps.Keys(files))).Draw(t, "file")
		from := rapid.IntRange(0, len(files[file])).Draw(t, "from")
		to := min(from+rapid.IntRange(0, 20).Draw(t, "length"), len(files[file]))
		files[file] = files[file][:from] + rapid.StringOfN(rapid.RuneFrom([]rune("\n \"'[]{}@/\\:=.a1")), 0, 3, -1).
			Draw(t, "text") +
			files[file][to:]
		found := collect(files).Dependencies
		Tree(found)
		for _, d := range found {
			if d.Line < 1 || d.Line > strings.Count(files[d.Path], "\n")+1 {
				t.Fatalf("%+v", d)
			}
		}
	})
}

func TestTree(t *testing.T) {
	want := []string{
		"pyproject.toml",
		"  Jinja2 3.1.4",
		"    markupsafe 2.1.5",
		"  rich [optional]",
		"  pytest 8.0.0 [development]",
		"    pluggy 1.5.0",
	}
	if diff := cmp.Diff(want, Tree(collect(projects["uv"].files).Dependencies)); diff != "" {
		t.Error(diff)
	}
}

func TestUnpinned(t *testing.T) {
	var got []string
	for _, finding := range FindUnpinned(collect(map[string]string{
		"requirements.txt": "a==1\nb\nc>=1\n", "pyproject.toml": "project.dependencies = ['d>=1']\n",
	}).Dependencies) {
		got = append(got, fmt.Sprintf("%s:%d %s", finding.Path, finding.Line, finding.Severity))
	}
	want := []string{"pyproject.toml:1 info", "requirements.txt:2 low", "requirements.txt:3 low"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestDependenciesThatAreMissedAreNamed(t *testing.T) {
	for file, text := range map[string]string{
		"requirements.txt": "-r ../base.txt\n", "package.json": `{"dependencies": "a"}`,
		"pyproject.toml": "[project]\ndependencies = 'a'\n", "Cargo.toml": "dependencies = 'a'\n",
	} {
		if inventory := collect(map[string]string{file: text}); len(inventory.Failures) != 1 {
			t.Errorf("%s: %+v", file, inventory)
		}
	}
}
