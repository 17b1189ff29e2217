package call

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/mod/modfile"

	"github.com/auditgate/auditgate/auditor/examples/value"
	"github.com/auditgate/auditgate/auditor/scratch"
	"github.com/auditgate/auditgate/internal/sandbox"
	"github.com/auditgate/auditgate/internal/toolchain"
)

//go:embed gorunner/gorunner.go
var goRunner string

const (
	// goCallsFile sorts last, so that its init function runs after the package's own.
	goCallsFile = "zzz_auditgate_calls.go"
	// goBuildLimit allows for the first build on a machine, which compiles the standard library.
	goBuildLimit = 5 * time.Minute
	// goBuilds bounds how often a build is tried again without the calls that do not compile.
	goBuilds = 5
)

// goBuild is a package with a file added that makes the calls.
type goBuild struct {
	*Program
	copy *scratch.Copy
	file goFile
	// importPath is the package's own.
	importPath string
	// statements holds the source of each call, or "" for one that is unfit.
	statements []string
	// needsMain is set for a package main that has no main function.
	needsMain bool
	// partial is set where the code may lean on files that are not here.
	partial bool
}

func runGo(ctx context.Context, p *Program, calls []Call) ([]Result, error) {
	copied, err := p.open(true)
	if err != nil {
		return nil, err
	}
	defer copied.Close()
	build := &goBuild{Program: p, copy: copied}
	if err := build.layOut(); err != nil {
		return nil, err
	}
	for _, c := range calls {
		build.statements = append(build.statements, build.statement(c))
	}
	binary := filepath.Join(copied.Aside, "calls")
	if err := build.compile(ctx, calls, binary); err != nil {
		return nil, err
	}
	running := start(ctx, copied, sandbox.Spec{Command: []string{binary}, Dir: copied.Path(p.folder())})
	defer running.end()
	results, err := running.collect(ctx, p, len(calls))
	for i := range results {
		results[i].Value = withoutNilError(results[i].Value)
	}
	return results, err
}

// withoutNilError reads the results (3, nil) as 3.
func withoutNilError(v value.Value) value.Value {
	if v.Kind != value.Tuple || v.Items[len(v.Items)-1].Kind != value.Null {
		return v
	}
	if v.Items = v.Items[:len(v.Items)-1]; len(v.Items) == 1 {
		return v.Items[0]
	}
	return v
}

// layOut puts the code in its module, or in a module of its own.
func (b *goBuild) layOut() error {
	source := b.source
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	if err != nil {
		source, b.partial = "package main; "+source, true
		file, err = parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	}
	if err != nil || strings.HasSuffix(b.path, "_test.go") {
		return &LoadError{Result{Ended: Unfit, Message: "it is not one Go file that a program can be built from"}}
	}
	b.file = goFile{File: file}
	b.needsMain = file.Name.Name == "main" && b.Function("main") == nil
	for folder := b.folder(); b.placed; folder = strings.TrimSuffix(path.Dir(folder), ".") {
		if manifest := b.tree.File(path.Join(folder, "go.mod")); manifest != nil {
			b.importPath = path.Join(modfile.ModulePath([]byte(manifest.Text())), b.folder()[len(folder):])
			return errors.Join(b.copy.Fill(b.tree, nil), b.copy.Put(b.path, source))
		} else if folder == "" {
			break
		}
	}
	tool, err := toolchain.FindGo(b.tree.Project.Dir(), b.folder())
	if err != nil {
		return err
	}
	b.importPath, b.partial = "snippet", true
	version := cmp.Or(goVersion().FindString(tool.Version), "1.18")
	return errors.Join(b.copy.Put(b.path, source),
		b.copy.Put(path.Join(b.folder(), "go.mod"), "module snippet\n\ngo "+version+"\n"))
}

var goVersion = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`1\.\d+`) })

// statement writes one call as one line of Go.
func (b *goBuild) statement(c Call) string {
	c, placed := b.byPosition(c)
	code, hasResults, ok := b.file.call(c)
	code = strings.ReplaceAll(code, "\n", " ")
	if !ok || !placed {
		return ""
	}
	if sides := value.Split(code, '='); c.Statement && len(sides) == 2 {
		names := slices.DeleteFunc(value.Names(strings.TrimPrefix(sides[0], "var ")), func(name string) bool {
			return name == "_"
		})
		return code + "; auditgate.Values(" + strings.Join(names, ", ") + "); auditgateRun.Step()"
	}
	body, against := "return auditgate.Values("+code+")", "nil"
	if !hasResults {
		body = code + "; return nil"
	}
	if c.Against != "" {
		against = "func() []interface{} { return auditgate.Values(" + strings.ReplaceAll(c.Against, "\n", " ") + ") }"
	}
	return "auditgateRun.Call(func() []interface{} { " + body + " }, " + against + ")"
}

// callsFile has the first call on its second line, and one call on each line after that.
func (b *goBuild) callsFile(calls []Call) string {
	var body strings.Builder
	for i, statement := range b.statements {
		if i > 0 && calls[i].Scope != calls[i-1].Scope {
			body.WriteString("}; { ")
		}
		body.WriteString(cmp.Or(statement, "auditgateRun.Unfit()") + "\n")
	}
	imports := []string{"auditgate " + strconv.Quote(b.importPath+"/auditgatecalls/gorunner")}
	candidates := []string{"errors", "math", "strings", "time"}
	for _, spec := range b.file.Imports {
		if spec.Name == nil {
			candidates = append(candidates, strings.Trim(spec.Path.Value, "\"`"))
		}
	}
	for _, candidate := range candidates {
		used := slices.Contains(value.Names(body.String()), path.Base(candidate))
		if used && strings.Contains(body.String(), path.Base(candidate)+".") &&
			!slices.Contains(imports, strconv.Quote(candidate)) {
			imports = append(imports, strconv.Quote(candidate))
		}
	}
	source := fmt.Sprintf("package %s; import (%s); func init() { auditgateRun := auditgate.Start(%q); {\n"+
		"%s}; auditgateRun.Finish() }\n", b.file.Name.Name, strings.Join(imports, "; "), path.Base(b.path), &body)
	if b.needsMain {
		source += "func main() {}\n"
	}
	return source
}

var compilerError = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(\S+\.go):(\d+):(?:\d+:)? (.*)`)
})

func (b *goBuild) compile(ctx context.Context, calls []Call, binary string) error {
	target, beside := ".", path.Join(b.folder(), "auditgatecalls")
	err := b.copy.Put(beside+"/gorunner/gorunner.go", goRunner)
	if b.file.Name.Name != "main" {
		target = "./auditgatecalls"
		err = errors.Join(err, b.copy.Put(beside+"/main.go",
			"package main\n\nimport _ "+strconv.Quote(b.importPath)+"\n\nfunc main() {}\n"))
	}
	spec, notFound := b.copy.GoBuild(b.folder(), "build", "-trimpath", "-ldflags=-s -w", "-o", binary, target)
	if err = cmp.Or(err, notFound); err != nil {
		return err
	}
	spec.Limit = goBuildLimit
	for builds := 1; ; builds++ {
		if err := b.copy.Put(path.Join(b.folder(), goCallsFile), b.callsFile(calls)); err != nil {
			return err
		}
		outcome, err := b.copy.Run(ctx, spec)
		if err != nil || outcome.Exit == 0 && outcome.Stopped == "" {
			return err
		}
		if !b.dropUnfit(outcome.Output) || builds == goBuilds {
			return b.buildError(outcome.Output)
		}
	}
}

// dropUnfit takes out what the compiler refused in the added file, and reports whether there was any.
func (b *goBuild) dropUnfit(output string) (dropped bool) {
	if b.needsMain && strings.Contains(output, "main redeclared") {
		b.needsMain = false
		return true
	}
	for _, match := range compilerError().FindAllStringSubmatch(output, -1) {
		line, _ := strconv.Atoi(match[2])
		if i := line - 2; path.Base(match[1]) == goCallsFile && i >= 0 && i < len(b.statements) &&
			b.statements[i] != "" {
			b.statements[i], dropped = "", true
		}
	}
	return dropped
}

// buildError blames the code only for an error in its own file that no missing file or package explains.
func (b *goBuild) buildError(output string) error {
	failure := Result{Ended: Denied, Message: "go build fails"}
	if match := compilerError().FindStringSubmatch(output); match != nil {
		failure.Message = "does not compile: " + match[3]
		excuses := []string{
			"module", "could not import", "not in std", "cannot find", "go.sum", "go1.", "redeclared", "pattern",
		}
		excused := slices.ContainsFunc(excuses, func(word string) bool { return strings.Contains(match[3], word) })
		if path.Base(match[1]) == path.Base(b.path) && !excused && b.lines == nil &&
			(!b.partial || !strings.Contains(match[3], "undefined")) {
			failure.Ended = Exited
			failure.Line, _ = strconv.Atoi(match[2])
		}
	} else if first, _, _ := strings.Cut(strings.TrimSpace(output), "\n"); first != "" {
		failure.Message += ": " + first
	}
	return &LoadError{failure}
}
