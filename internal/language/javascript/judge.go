package javascript

import (
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// Judge has esbuild read JavaScript or TypeScript. Where the code is valid
// and the grammar has gaps, it keeps esbuild's plain JavaScript too.
func (d *dialect) Judge(b *syntax.Builder) error {
	f := b.File
	if looseTokens(f) > 2*syntax.MaxTreeDepth { // esbuild might recurse once for each
		return syntax.ErrTooDense
	}
	var first []api.Message
	for _, loader := range d.loaders {
		result := transform(f, loader)
		if len(result.Errors) == 0 {
			return lower(b, result)
		}
		if first == nil {
			first = result.Errors
		}
	}
	for _, fault := range first {
		if at := fault.Location; at != nil && isCertain(f, fault.Text) && !isBindOperator(at) {
			b.AddError(offsetAt(f, at.Line, at.Column), fault.Text)
			break
		}
	}
	return nil
}

// looseTokens counts the tokens that the grammar found no place for.
func looseTokens(f *syntax.File) int {
	count := 0
	for i := 0; i < f.NodeCount() && f.Root().HasError(); i++ {
		if n := f.NodeAt(i); n.Kind() == kind.Token && n.Parent().Kind() == kind.Error {
			count++
		}
	}
	return count
}

// settingsFault is esbuild's name for a fault in its TypeScript settings.
const settingsFault = "tsconfig.json"

func transform(f *syntax.File, loader api.Loader) api.TransformResult {
	options := api.TransformOptions{
		Loader: loader, LogLevel: api.LogLevelSilent, LegalComments: api.LegalCommentsNone,
		TsconfigRaw: `{"compilerOptions": {"experimentalDecorators": true}}`,
	}
	if f.Root().HasError() {
		options.Sourcemap, options.SourcesContent = api.SourceMapExternal, api.SourcesContentExclude
	} else {
		// Only the errors are wanted, and writing the code takes as long as reading it. esbuild has
		// no option to stop in between, but it does stop there if its settings held an error.
		options.TsconfigRaw = `{"compilerOptions": {"experimentalDecorators": true, "target": "none"}}`
		options.LogOverride = map[string]api.LogLevel{settingsFault: api.LogLevelError}
	}
	// A map that the source names would move the lines.
	source := strings.ReplaceAll(f.Source, "sourceMappingURL=", "sourceMappingURL_")
	result := api.Transform(source, options)
	result.Errors = slices.DeleteFunc(result.Errors, func(fault api.Message) bool { return fault.ID == settingsFault })
	return result
}

// isCertain is false for an error that depends on what kind of file the code is in.
func isCertain(f *syntax.File, message string) bool {
	if f.Language == audit.JavaScript {
		return !usesFlow(f)
	}
	return !strings.HasSuffix(message, "must be initialized") // valid in a .d.ts file
}

// isBindOperator is true at Babel's ::this.method, which esbuild does not read.
func isBindOperator(at *api.Location) bool {
	return strings.HasPrefix(at.LineText[min(at.Column, len(at.LineText)):], "::this.")
}

func usesFlow(f *syntax.File) bool {
	for _, comment := range f.Comments {
		if strings.Contains(comment.Text, "@flow") {
			return true
		}
	}
	return false
}

func offsetAt(f *syntax.File, line, column int) int {
	starts := lineStarts(f.Source)
	return starts[min(line, len(starts))-1] + column
}

// lineStarts splits as JavaScript does, for which two more characters end a line.
func lineStarts(source string) []int {
	starts := []int{0}
	for i, c := range source {
		if c == '\n' || c == '\u2028' || c == '\u2029' {
			starts = append(starts, i+len(string(c)))
		}
	}
	return starts
}
