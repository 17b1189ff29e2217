package sandbox

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// SystemPath is the PATH of a confined program, unless its Spec sets another.
const SystemPath = "/usr/local/bin:/usr/bin:/bin"

const (
	linuxFiles = `/bin /sbin /lib /lib32 /lib64 /usr/bin /usr/sbin /usr/lib /usr/lib32 /usr/lib64 /usr/libexec
		/usr/include /usr/share /usr/local/bin /usr/local/lib /usr/local/lib64 /usr/local/libexec /usr/local/include
		/usr/local/share /nix/store /home/linuxbrew/.linuxbrew/Cellar /home/linuxbrew/.linuxbrew/opt
		/home/linuxbrew/.linuxbrew/lib
		/etc/alternatives /etc/ld.so.cache /etc/localtime /etc/passwd /etc/group /etc/hosts /etc/nsswitch.conf
		/etc/services /etc/protocols /etc/mime.types /etc/os-release /etc/fonts /etc/ssl/certs /etc/ssl/openssl.cnf
		/etc/ssl/cert.pem /etc/pki/tls/certs /etc/pki/tls/openssl.cnf /etc/pki/ca-trust /etc/ca-certificates
		/etc/crypto-policies /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu`
	macFiles = `/bin /sbin /usr/bin /usr/sbin /usr/lib /usr/libexec /usr/share /System/Library /System/Cryptexes
		/System/Volumes/Preboot/Cryptexes /Library/Apple /Library/Frameworks /Library/Developer/CommandLineTools
		/Applications/Xcode.app /opt/homebrew/Cellar /opt/homebrew/opt /opt/homebrew/lib /opt/homebrew/bin
		/opt/homebrew/etc/openssl@3 /usr/local/Cellar /usr/local/opt /usr/local/lib /usr/local/bin
		/usr/local/etc/openssl@3 /nix/store /var/db/timezone /var/db/dyld /var/select /etc/localtime /etc/passwd
		/etc/hosts /etc/services /etc/protocols /etc/ssl/cert.pem /etc/ssl/openssl.cnf /etc/apache2/mime.types`
)

// systemFiles are named one by one: /etc, /opt and /usr/src hold settings, keys and people's projects.
var systemFiles = sync.OnceValue(func() []grant {
	if runtime.GOOS == "darwin" {
		return existing(strings.Fields(macFiles))
	}
	return existing(strings.Fields(linuxFiles))
})

// grant is a path as it was named, and what it leads to.
type grant struct{ named, target string }

func existing(paths []string) []grant {
	var grants []grant
	for _, path := range paths {
		if target, err := filepath.EvalSymlinks(path); err == nil && filepath.IsAbs(path) {
			grants = append(grants, grant{path, target})
		}
	}
	return grants
}

// readable lists what a run may read. Only the user's own settings can open a folder that holds a closed one.
func (b *Box) readable(spec *Spec) []string {
	closed := existing(b.closed)
	paths := slices.Clone(b.widen.Read)
	for _, system := range systemFiles() {
		paths = append(paths, system.around(closed)...)
	}
	for _, wanted := range existing(spec.Read) {
		if !slices.ContainsFunc(closed, wanted.holds) {
			paths = append(paths, wanted.named)
		}
	}
	if spec.Network || b.widen.Network {
		paths = append(paths, "/etc/resolv.conf")
	}
	return paths
}

// Guards reports whether a path holds the home folder, the project or auditgate's own files.
func (b *Box) Guards(path string) bool {
	return slices.ContainsFunc(existing([]string{path}), func(wanted grant) bool {
		return slices.ContainsFunc(existing(b.closed), wanted.holds)
	})
}

func (g grant) holds(other grant) bool {
	below, err := filepath.Rel(g.target, other.target)
	return err == nil && filepath.IsLocal(below)
}

// around returns the grant, or those of its parts that hold nothing closed, as for a project in /usr/share.
func (g grant) around(closed []grant) []string {
	if !slices.ContainsFunc(closed, g.holds) {
		return []string{g.named}
	}
	if slices.ContainsFunc(closed, func(other grant) bool { return other.target == g.target }) {
		return nil
	}
	var paths []string
	entries, _ := os.ReadDir(g.target)
	for _, entry := range entries {
		for _, part := range existing([]string{filepath.Join(g.named, entry.Name())}) {
			if entry.Type()&os.ModeSymlink == 0 {
				paths = append(paths, part.around(closed)...)
			}
		}
	}
	return paths
}

func (b *Box) environment(spec *Spec) []string {
	language := "C.UTF-8"
	if runtime.GOOS == "darwin" {
		language = "en_US.UTF-8"
	}
	all := append([]string{
		"PATH=" + SystemPath, "HOME=" + b.Home, "TMPDIR=" + b.temp(), "LANG=" + language,
	}, spec.Env...)
	for _, name := range b.widen.Env {
		if value, set := os.LookupEnv(name); set {
			all = append(all, name+"="+value)
		}
	}
	var env []string
	seen := map[string]bool{}
	for _, variable := range slices.Backward(all) {
		if name, _, _ := strings.Cut(variable, "="); !seen[name] {
			seen[name], env = true, append(env, variable)
		}
	}
	return env
}
