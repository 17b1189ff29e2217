package pymodules

import "github.com/auditgate/auditgate/internal/syntax"

// NoteSuspects leaves, for later views of the file, the only uses that failed in a view of it alone.
func (v *View) NoteSuspects(uses []syntax.Node) {
	if v.Modules == nil && !v.Fragment {
		v.reader.suspects, v.reader.hasSuspects = uses, true
	}
}

// Suspects returns the only uses that can fail, if those are known. They are once the file has been
// seen alone, unless it imports more than the standard library, which the project then says more of.
func (v *View) Suspects() (uses []syntax.Node, known bool) {
	if v.Modules == nil || !v.reader.hasSuspects || len(v.reader.Stars) > 0 {
		return nil, false
	}
	hasSource := func(module string) bool { return v.Import(module).Module.home != nil }
	for _, imported := range v.File.Imports() {
		if hasSource(imported.Module) || imported.Target != imported.Module && hasSource(imported.Target) {
			return nil, false
		}
	}
	return v.reader.suspects, true
}
