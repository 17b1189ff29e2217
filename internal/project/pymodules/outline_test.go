package pymodules

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/project"
)

func TestAnOutlineComesBackFromDiskAsItWas(t *testing.T) {
	const source = `
from dataclasses import dataclass
from a import *
import b
__all__ = ["C"]
b.hook = b.default
@dataclass
class C(b.Base):
    size: int = 0
    async def get(self, key, /, *, default=None) -> list["C"]:
        self.last = C()
`
	p, want := &project.Project{Settings: config.Settings{Home: t.TempDir()}}, outlineOf(parse(source, nil))
	project.Stored(p, "outline", source, func() *outline { return want })
	got := project.Stored(p, "outline", source, unreadable)
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" || len(got.Classes) != 1 {
		t.Error("the outline differs:", diff)
	}
}
