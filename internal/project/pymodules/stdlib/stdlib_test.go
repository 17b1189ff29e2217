package stdlib

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestTableIsSortedAndWellFormed(t *testing.T) {
	entry := regexp.MustCompile(`^\w+\.?(\(\d+,\d+(,(\w+|[*?~]))*\))?(:|>\w+:\w+)?$`)
	for key := range listings() {
		text := listingOf(key)
		if text == "" || !slices.IsSorted(slices.Collect(text.names())) {
			t.Errorf("%s is missing or out of order", key)
		}
		for member := range strings.FieldsSeq(text.members()) {
			if _, found := text.member(nameOf(member)); !found || !entry.MatchString(member) {
				t.Errorf("%s has a bad member %q", key, member)
			}
		}
	}
}

func TestIsStandard(t *testing.T) {
	for module, want := range map[string]bool{
		"os": true, "os.path": true, "winreg": true, "imp": true, "annotationlib": true,
		"_thread": true, "__future__": true,
		"requests": false, "typing_extensions": false, "_typeshed": false, ".os": false, "": false, "OS": false,
	} {
		if IsStandard(module) != want {
			t.Errorf("IsStandard(%q) is %t", module, !want)
		}
	}
}

func TestMembersSpanVersionsAndPlatforms(t *testing.T) {
	for _, test := range []struct {
		module, member string
		want           Presence
	}{
		{"itertools", "batched", Present}, {"asyncio", "coroutine", Present}, {"uuid", "uuid7", Present},
		{"os", "startfile", Present}, {"select", "kqueue", Present}, {"urllib", "parse", Present},
		{"json", "parse", Absent}, {"time", "clock", Absent},
		{"os", "_anything", Unlisted}, {"requests", "get", Unlisted}, {"errno", "EELSEWHERE", Unlikely},
	} {
		module, _ := Import(test.module)
		if _, got := module.Member(test.member); got != test.want {
			t.Errorf("%s.%s: got %d, want %d", test.module, test.member, got, test.want)
		}
	}
}

func TestAMethodTakenFromItsClassAlsoTakesSelf(t *testing.T) {
	class, _ := Builtin("list")
	unbound, _ := class.Member("append")
	bound, _ := class.Result().Member("append")
	withSelf, _ := unbound.Signature()
	without, _ := bound.Signature()
	if withSelf.Positional != 2 || without.Positional != 1 {
		t.Errorf("list.append takes %d, and [].append %d", withSelf.Positional, without.Positional)
	}
}
