package setup

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Program is the running program's lasting path. A link to it on the PATH is
// preferred, because a package manager keeps that one across upgrades.
func Program() (string, error) {
	running, err := os.Executable()
	if err != nil {
		return "", err
	}
	if listed, err := exec.LookPath("auditgate"); err == nil && sameFile(listed, running) {
		return filepath.Abs(listed)
	}
	return running, nil
}

// shareProgram names the program in a way that suits everyone who shares a project's files, if it can.
func (j *job) shareProgram() {
	if listed, err := exec.LookPath(entryName); err == nil && sameFile(listed, j.Program) {
		j.Program = entryName
	} else {
		j.note("auditgate is not on the PATH, so the files name %s. Before you commit them, put it there "+
			"and run setup again.", j.Program)
	}
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// isTemporary knows where `go run` puts a program: go-build123/b001/exe when it
// has just been linked, and HASH-d in the build cache afterwards.
func isTemporary(program string) bool {
	const hashLength = 64
	folder := filepath.Base(filepath.Dir(program))
	return folder == "exe" && strings.Contains(program, "go-build") ||
		len(strings.TrimSuffix(folder, "-d")) == hashLength && strings.HasSuffix(folder, "-d")
}

// shellWord is the program as the first word of a hook's command.
func shellWord(program, goos string, powerShell bool) (string, error) {
	if goos != "windows" {
		return syntax.Quote(program, syntax.LangPOSIX)
	}
	// Git Bash, cmd and PowerShell all take forward slashes, but share no quoting.
	program = strings.ReplaceAll(program, `\`, "/")
	switch {
	case !strings.ContainsAny(program, " &()[]{}^=;!'+,`$%#@"):
		return program, nil
	case powerShell:
		return "& '" + strings.ReplaceAll(program, "'", "''") + "'", nil
	}
	return `"` + program + `"`, nil
}
