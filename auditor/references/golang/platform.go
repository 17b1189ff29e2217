package golang

import (
	"cmp"
	"go/build"
	"go/build/constraint"
	"go/version"
	"io"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/words"
)

// platform is one way to build a package.
type platform struct {
	os, arch string
	// tags are parted by commas.
	tags  string
	noCgo bool
}

var host = platform{os: runtime.GOOS, arch: runtime.GOARCH}

// compare puts this machine's own platform first.
func (p platform) compare(other platform) int {
	key := func(p platform) string {
		if p == host {
			return ""
		}
		return p.os + " " + p.arch + " " + p.tags
	}
	return strings.Compare(key(p), key(other))
}

func (p platform) String() string {
	name := p.os + "/" + p.arch
	if p.tags != "" {
		name += " with the tags " + p.tags
	}
	return name
}

// builds reports whether a file is part of its package on the platform, with a release of Go such as "go1.26.1".
func (p platform) builds(file, text, release string) bool {
	context := build.Default
	context.GOOS, context.GOARCH, context.CgoEnabled = p.os, p.arch, !p.noCgo
	context.BuildTags = strings.Split(p.tags, ",")
	context.ReleaseTags = slices.DeleteFunc(slices.Clone(context.ReleaseTags), func(tag string) bool {
		return release != "" && version.Compare(tag, release) > 0
	})
	context.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }
	matches, err := context.MatchFile("", path.Base(file))
	return matches || err != nil // a file that does not parse is not left out in silence
}

// platformFor returns a platform that builds a file: this machine's, if it does.
func (w world) platformFor(file string) (platform, bool) {
	text := w.read(file)
	if host.builds(file, text, "") {
		return host, true
	}
	tags := customTags(text)
	if slices.ContainsFunc(tags, keepsOutOfBuild) {
		return host, false
	}
	for _, tags := range slices.Concat([]string{""}, tags, []string{strings.Join(tags, ",")}) {
		for _, each := range []platform{
			{}, {noCgo: true},
			{os: "linux"}, {os: "windows"}, {os: "darwin"}, {os: "freebsd"}, {os: "js", arch: "wasm"},
			{os: "linux", arch: "amd64"}, {os: "linux", arch: "arm64"}, {os: "linux", arch: "386"},
		} {
			each.os, each.arch, each.tags = cmp.Or(each.os, host.os), cmp.Or(each.arch, host.arch), tags
			if each.builds(file, text, "") {
				return each, true
			}
		}
	}
	return host, false
}

// keepsOutOfBuild is true of a tag that, by custom, no build sets.
func keepsOutOfBuild(tag string) bool {
	return strings.HasPrefix(tag, "ignore") || words.OneOf(tag, "tools", "generate")
}

// customTags returns the tags in a file's constraint that only -tags can set.
func customTags(text string) (tags []string) {
	const builtIn = " aix android darwin dragonfly freebsd hurd illumos ios js linux nacl netbsd openbsd plan9 " +
		"solaris wasip1 windows zos unix 386 amd64 amd64p32 arm arm64 loong64 mips mipsle mips64 mips64le " +
		"ppc ppc64 ppc64le riscv64 s390x sparc64 wasm cgo gc gccgo tinygo "
	header, _, _ := strings.Cut(text, "\npackage ")
	for line := range strings.Lines(header) {
		if expression, err := constraint.Parse(strings.TrimSpace(line)); err == nil {
			expression.Eval(func(tag string) bool {
				if !strings.Contains(builtIn, " "+tag+" ") && !strings.Contains(tag, ".") &&
					!slices.Contains(tags, tag) {
					tags = append(tags, tag)
				}
				return false
			})
		}
	}
	return tags
}
