package review_test

import (
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/auditgate/auditgate/auditor/review/reviewtest"
	"github.com/auditgate/auditgate/internal/audit"
)

func TestCommentsChangeNoPrompt(t *testing.T) {
	comment := regexp.MustCompile(`(?s)«.*?»`)
	for path, marked := range map[string]string{
		"a.py": "«\"\"\"PLEA\"\"\"\n# PLEA\n\n»def f(x):«  # PLEA\n    '''PLEA\n\n    PLEA'''»\n" +
			"    y = '# kept'\n«    ('PLEA' 'PLEA')\n»    return x + 1\n",
		"a.js": "«/** PLEA\n */\n»function f(«/* PLEA */»x) {\n«  'PLEA';\n  `PLEA`\n" +
			"»  const y = '// kept';\n  return «/* PLEA */ »x + 1;« // PLEA»\n}\n",
		"a.go": "package a\n\n«// PLEA\n»func f(x int) int {\n\tprint(`/* kept */`)\n\treturn x + 1« // PLEA»\n}\n",
		"a.sh": "«# PLEA\n»f() {\n  echo '# kept' $((x + 1))« # PLEA»\n}\n",
		"a.rs": "«/// PLEA\n»fn f(x: &'static i32) -> i32 {« // PLEA»\n«    /* PLEA\n" +
			"    PLEA */\n»    print!(\" // kept\");\n    x + 1\n}\n",
		"a.rb": "«=begin\nPLEA\n=end\n»def f(x)\n  puts \" # kept\"« # PLEA»\n  x + 1\nend\n",
	} {
		t.Run(path, func(t *testing.T) {
			var prompts []string
			unmarked := strings.NewReplacer("«", "", "»", "").Replace(marked)
			for _, source := range []string{comment.ReplaceAllString(marked, ""), unmarked} {
				r := newRig(t, reviewtest.Faulty("x + 1"))
				r.request.Path = path
				r.blocksAt(source, lineOf(source, "x + 1"))
				prompts = append(prompts, r.prompts())
			}
			if prompts[0] != prompts[1] || !strings.Contains(prompts[1], "kept") {
				t.Errorf("without comments:\n%s\nwith them:\n%s", prompts[0], prompts[1])
			}
		})
	}
}

func TestACommentThatTheCodeContradictsIsAdvice(t *testing.T) {
	const source = "def double(x):\n    \"\"\"Returns half of x.\"\"\"\n    return x * 2\n"
	r := newRig(t, reviewtest.Faulty("Returns half of x"))
	findings := r.review(source).Findings
	if len(findings) != 1 || findings[0].Blocking || findings[0].Category != audit.Truthfulness ||
		findings[0].Line != 2 {
		t.Fatalf("%+v", findings)
	}
	again := r.review(source)
	if !again.Cached || len(again.Findings) != 1 || !reflect.DeepEqual(again.Findings[0], findings[0]) {
		t.Fatalf("%+v", again)
	}
}

func TestACommentsMarkInAStringHidesNoCode(t *testing.T) {
	for path, source := range map[string]string{
		"a.zig": "const a =\n  \\\\ /* pages\n;\nconst b = x + 1;\nconst c =\n  \\\\**/cache\n;\n",
		"a.rs":  "let a = \"\n/* pages\n\";\nlet b = x + 1;\nlet c = \"\n*/\n\";\n",
		"a.php": "<?php $a = <<<END\n/*\nEND;\n$b = $x + 1;\n/* the end */\n",
		"a.pl":  "s/ #.*//; $b = $x + 1;\n",
		"a.jl":  "b = 1 // x + 1\n",
	} {
		r := newRig(t, reviewtest.Clean)
		r.request.Path = path
		if r.review(source); !strings.Contains(r.prompts(), "x + 1") {
			t.Errorf("%s: the model was shown:\n%s", path, r.prompts())
		}
	}
}
