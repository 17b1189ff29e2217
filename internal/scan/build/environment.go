package build

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/auditgate/auditgate/internal/sandbox"
	"github.com/auditgate/auditgate/internal/toolchain"
)

const buildMemoryMB, buildDiskMB = 8 << 10, 16 << 10

// spec gives a step the user's toolchain, and what lets that trust a registry.
// Every cache and settings file lies in the box. A stranger's files choose nothing here.
func (s step) spec(offline bool) (sandbox.Spec, error) {
	program, folders, err := find(s.command[0])
	spec := sandbox.Spec{
		Command: slices.Concat([]string{program}, s.command[1:]), Read: folders,
		Network: s.fetches && !offline, MemoryMB: buildMemoryMB, DiskMB: buildDiskMB,
		Env: []string{
			"PATH=" + filepath.Dir(program) + ":" + sandbox.SystemPath,
			"CI=1",
			"NO_COLOR=1",
			"GOFLAGS=-modcacherw -buildvcs=false",
			"npm_config_update_notifier=false",
			"RUSTUP_HOME=" + rustupHome(),
			"RUSTUP_AUTO_INSTALL=0",
		},
	}
	if !spec.Network {
		spec.Env = append(spec.Env, "GOPROXY=off", "PIP_NO_INDEX=1", "npm_config_offline=true",
			"CARGO_NET_OFFLINE=true")
		return spec, err
	}
	for _, name := range []string{"SSL_CERT_FILE", "PIP_CERT", "NODE_EXTRA_CA_CERTS", "CARGO_HTTP_CAINFO"} {
		if file := os.Getenv(name); file != "" {
			spec.Env, spec.Read = append(spec.Env, name+"="+file), append(spec.Read, file)
		}
	}
	spec.Read = append(spec.Read, "/etc/pip.conf")
	return spec, err
}

// find returns a program, and what it must be able to read.
func find(name string) (program string, folders []string, err error) {
	switch name {
	case "python3":
		python, err := toolchain.FindPython("", "")
		if err != nil {
			return "", nil, err
		}
		return python.Program, python.Folders, nil
	case "go":
		tool, err := toolchain.FindGo("", "")
		if err != nil {
			return "", nil, err
		}
		return tool.Program, []string{tool.Root}, nil
	}
	if program, err = toolchain.FindProgram("", "", name); err != nil {
		return "", nil, err
	}
	folders = toolchain.FoldersOf(program)
	if name == "cargo" { // often rustup's stand-in, which looks for the real one under the home folder
		return program, append(folders, filepath.Join(filepath.Dir(program), "rustc"), rustupHome()), nil
	}
	node, err := toolchain.FindNode("", "")
	if err != nil {
		return "", nil, err
	}
	return program, append(folders, node.Folders...), nil
}

func rustupHome() string {
	home, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv("RUSTUP_HOME"), filepath.Join(home, ".rustup"))
}
