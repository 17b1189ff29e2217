package scan

import (
	"strings"
	"testing"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/sentinel"
)

func TestSeverityFollowsWhetherDataCanBecomeCode(t *testing.T) {
	heads := map[audit.Language]string{
		audit.Python:     "import os, subprocess, sys, urllib.request\n",
		audit.JavaScript: "const cp = require('child_process');\n",
		audit.Go:         "package p\nimport \"os/exec\"\nvar _ = ",
	}
	for language, cases := range map[audit.Language]map[string]audit.Severity{
		audit.Python: {
			`subprocess.run(["git", "log", name])`:                             audit.Info,
			`subprocess.run(command)`:                                          audit.Low,
			`os.system("clear")`:                                               audit.Low,
			`os.system(f"ping {host}")`:                                        audit.Critical,
			`subprocess.run(args=command, shell=True)`:                         audit.Critical,
			`subprocess.run(["/bin/bash", "-lc", command])`:                    audit.Critical,
			"argv = ['sh', '-c', command]\nsubprocess.run(argv)":               audit.Critical,
			`subprocess.run([sys.executable, "-c", code])`:                     audit.Critical,
			"x = {{ value }} {% end %}":                                        audit.Low,
			"x = = 1":                                                          audit.High,
			`eval(text)`:                                                       audit.Critical,
			`execfile(name)`:                                                   audit.Low,
			`eval("1 + 1")`:                                                    audit.Low,
			`exec(compile(text, name, "exec"))`:                                audit.Critical,
			`exec(urllib.request.urlopen(url).read())`:                         audit.Critical,
			"with open(name) as f:\n    exec(compile(f.read(), name, 'exec'))": audit.Low,
		},
		audit.JavaScript: {
			`cp.execFile("git", [name])`: audit.Info, "cp.exec(`ls ${name}`)": audit.Critical,
			`cp.spawn("ls", [name], {shell: true})`: audit.Critical, `new Function("a", body)`: audit.Critical,
			`Function("return this")()`: audit.Low,
			`require("util").promisify(cp.exec)("which git", {shell: "/bin/bash"})`: audit.Low,
			`require("util").promisify(cp.exec)(line, {shell: "/bin/bash"})`:        audit.Critical,
		},
		audit.Go: {
			`exec.Command("git", name)`: audit.Info, `exec.CommandContext(ctx, "sh", "-c", line)`: audit.Critical,
		},
	} {
		for code, want := range cases {
			tree, err := syntax.Parse(language, heads[language]+code+"\n")
			if err != nil {
				t.Fatal(err)
			}
			findings := sentinel.Check(tree, sentinel.Options{})
			if reweigh(findings); len(findings) != 1+strings.Count(code, "promisify") || findings[0].Severity != want {
				t.Errorf("%s: want %s, got %+v", code, want, findings)
			}
		}
	}
}
