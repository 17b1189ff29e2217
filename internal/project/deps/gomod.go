package deps

import (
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
			dependency.Name, dependency.Version, dependency.Line = replace.New.Path, replace.New.Version, replace.Syntax.Start.Line
		}
		found = append(found, dependency)
	}
	return found, nil
}
