package build

import (
	"cmp"
	"os"
	"path/filepath"
)

// environment passes on only what finds the toolchains and lets them trust a
// registry. Every cache and settings file lies in the scratch home.
func environment(home string, offline bool) []string {
	env := []string{"CI=1", "NO_COLOR=1", "LANG=C.UTF-8", "GOFLAGS=-modcacherw", "npm_config_update_notifier=false"}
	for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP", "TMP"} {
		env = append(env, name+"="+home)
	}
	for _, name := range []string{"PATH", "PATHEXT", "SYSTEMROOT", "COMSPEC", "SSL_CERT_FILE", "PIP_CERT", "NODE_EXTRA_CA_CERTS", "CARGO_HTTP_CAINFO"} {
		if value := os.Getenv(name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	// cargo is often rustup's stand-in, which looks for the real one under the home folder.
	userHome, _ := os.UserHomeDir()
	env = append(
		env,
		"RUSTUP_HOME="+cmp.Or(os.Getenv("RUSTUP_HOME"), filepath.Join(userHome, ".rustup")),
		"RUSTUP_AUTO_INSTALL=0",
	)
	if offline {
		env = append(env, "GOPROXY=off", "PIP_NO_INDEX=1", "npm_config_offline=true", "CARGO_NET_OFFLINE=true")
	}
	return env
}
