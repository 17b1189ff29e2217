package golang

import (
	"go/build"
	"maps"
	"os"
	"path/filepath"
	"testing"
)

func TestAFileDeclaresTheSameWithoutItsBodies(t *testing.T) {
	texts := map[string]string{"odd.go": "package p\n\nfunc A() struct {\n\tX int\n} {\n\treturn\n}\n\n" +
		"var B = [...]int{\n\t1,\n}\n\nvar C struct {\n\tY int\n}\n\n" +
		"func D() {\n\t_ = `\n}\n`\n}\n\nfunc E() {\n\t}\nfunc F() {\n}\n"}
	names, _ := filepath.Glob(filepath.Join(build.Default.GOROOT, "src", "net", "http", "[r-t]*[^t].go"))
	for _, name := range names {
		text, _ := os.ReadFile(name)
		texts[name] = string(text)
	}
	saved := 0
	for name, text := range texts {
		short := withoutBodies(text)
		if whole := surfaceOf(name, text); whole == nil || !maps.Equal(whole, surfaceOf(name, short)) {
			t.Errorf("%s declares something else", name)
		}
		saved += len(text) - len(short)
	}
	if saved == 0 {
		t.Error("nothing was left out")
	}
}

func TestWhatOnlyLooksLikeABodyStays(t *testing.T) {
	for _, text := range []string{"const A = `\nfunc f() {\n\ta\n}\n`\n", "var Config struct  {\n\tA int\n}\n"} {
		if short := withoutBodies(text); short != text {
			t.Errorf("%q became %q", text, short)
		}
	}
}
