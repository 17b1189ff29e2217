package syntax

import (
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// judge has esbuild read JavaScript or TypeScript. Where the code is valid
// and the grammar has gaps, it keeps esbuild's plain JavaScript too.
func (d *scriptDialect) judge(f *File) error {
	if f.looseTokens() > 2*maxTreeDepth { // esbuild might recurse once for each
		return errTooDense
	}
	var first []api.Message
	for _, loader := range d.loaders {
		result := f.transform(loader)
		if len(result.Errors) == 0 {
			return f.keepLowered(result)
		}
		if first == nil {
			first = result.Errors
		}
	}
	for _, fault := range first {
		if at := fault.Location; at != nil && f.isCertain(fault.Text) {
			f.addError(f.scriptOffset(at.Line, at.Column), fault.Text)
			break
		}
	}
	return nil
}

// looseTokens counts the tokens that the grammar found no place for.
func (f *File) looseTokens() int {
	count := 0
	for i := 0; i < len(f.nodes) && f.Root().HasError(); i++ {
		if n := f.NodeAt(i); n.Kind() == kind.Token && n.Parent().Kind() == kind.Error {
			count++
		}
	}
	return count
}

func (f *File) transform(loader api.Loader) api.TransformResult {
	options := api.TransformOptions{
		Loader: loader, LogLevel: api.LogLevelSilent, LegalComments: api.LegalCommentsNone,
		TsconfigRaw: `{"compilerOptions": {"experimentalDecorators": true}}`,
	}
	if f.Root().HasError() {
		options.Sourcemap, options.SourcesContent = api.SourceMapExternal, api.SourcesContentExclude
	}
	// A map that the source names would move the lines.
	source := strings.ReplaceAll(f.Source, "sourceMappingURL=", "sourceMappingURL_")
	return api.Transform(source, options)
}

// isCertain is false for an error that depends on what kind of file the code is in.
func (f *File) isCertain(message string) bool {
	if f.Language == audit.JavaScript {
		return !f.usesFlow()
	}
	return !strings.HasSuffix(message, "must be initialized") // valid in a .d.ts file
}

func (f *File) usesFlow() bool {
	for _, comment := range f.Comments {
		if strings.Contains(comment.Text, "@flow") {
			return true
		}
	}
	return false
}

func (f *File) scriptOffset(line, column int) int {
	starts := scriptLineStarts(f.Source)
	return starts[min(line, len(starts))-1] + column
}

// scriptLineStarts splits as JavaScript does, for which two more characters end a line.
func scriptLineStarts(source string) []int {
	starts := []int{0}
	for i, c := range source {
		if c == '\n' || c == '\u2028' || c == '\u2029' {
			starts = append(starts, i+len(string(c)))
		}
	}
	return starts
}

func (f *File) keepLowered(result api.TransformResult) error {
	if !f.Root().HasError() {
		return nil
	}
	plain, err := parseTree(JavaScript(), string(result.Code))
	if err != nil {
		return err
	}
	f.lowered, err = newLowered(f, plain, result.Map)
	return err
}
