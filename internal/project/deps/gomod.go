package deps

import (
	"go/version"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

// goMod needs no lock file: go.mod names the exact version of every module that is built.
func goMod(name, text string) ([]Dependency, error) {
	// ParseLax would drop the replacements.
	file, err := modfile.Parse(name, []byte(text), nil)
	if err != nil {
		return nil, err
	}
	replacements := map[module.Version]*modfile.Replace{}
	for _, replace := range file.Replace {
		replacements[replace.Old] = replace
	}
	var found []Dependency
	for _, require := range file.Require {
		dependency := Dependency{
			Name:    require.Mod.Path,
			Version: require.Mod.Version,
			Scope:   Runtime,
			Line:    require.Syntax.Start.Line,
		}
		if require.Indirect {
			dependency.Scope = Indirect
		}
		replace := replacements[require.Mod]
		if replace == nil {
			replace = replacements[module.Version{Path: require.Mod.Path}]
		}
		switch {
		case replace == nil:
		case replace.New.Version == "":
			dependency.Version, dependency.Unlisted = "", true
		default:
			dependency.Name, dependency.Version = replace.New.Path, replace.New.Version
			dependency.Line = replace.Syntax.Start.Line
		}
		found = append(found, dependency)
	}
	return append(found, standardLibrary(file)...), nil
}

// standardLibrary gives the release of Go that the file asks for, under the name that advisories use. A go line with
// no patch release is only the oldest language that will do, and does not tell what builds the module.
func standardLibrary(file *modfile.File) []Dependency {
	var release string
	var line int
	if file.Go != nil && strings.Count(file.Go.Version, ".") == 2 && !strings.HasSuffix(file.Go.Version, ".0") {
		release, line = "go"+file.Go.Version, file.Go.Syntax.Start.Line
	}
	if tools := file.Toolchain; tools != nil && version.IsValid(tools.Name) &&
		version.Compare(tools.Name, release) >= 0 {
		release, line = tools.Name, tools.Syntax.Start.Line
	}
	if release == "" {
		return nil
	}
	release, _, _ = strings.Cut(strings.TrimPrefix(release, "go"), "-")
	if strings.Count(release, ".") == 1 {
		language := strings.TrimPrefix(version.Lang("go"+release), "go")
		release = language + ".0" + strings.NewReplacer("rc", "-rc.", "beta", "-beta.").Replace(release[len(language):])
	}
	return []Dependency{{Name: "stdlib", Version: "v" + release, Scope: Runtime, Line: line}}
}
