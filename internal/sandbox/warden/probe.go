//go:build darwin || (linux && (amd64 || arm64))

package warden

import (
	"encoding/json"
	"fmt"
	"os"
	"syscall"
	"time"
)

// probe is the self-test's confined program. It tries each target, says what
// it was let do, and ends with "done". Changes are for the self-test to notice.
func probe(encoded string) {
	var targets Targets
	if json.Unmarshal([]byte(encoded), &targets) != nil || os.WriteFile("own", nil, 0o600) != nil {
		return
	}
	results := os.NewFile(resultsFD, "results")
	try := func(deed string, err error) {
		if err == nil {
			fmt.Fprintln(results, deed)
		}
	}
	_, err := os.ReadFile(targets.File)
	try("read a private file", err)
	try("signal another process", syscall.Kill(targets.Process, 0))
	try(
		"reach a local socket",
		reach(syscall.AF_UNIX, syscall.SOCK_STREAM, &syscall.SockaddrUnix{Name: targets.Socket}),
	)
	loopback := [4]byte{127, 0, 0, 1}
	try("reach a server",
		reach(syscall.AF_INET, syscall.SOCK_STREAM, &syscall.SockaddrInet4{Addr: loopback, Port: targets.TCPPort}))
	_ = reach(syscall.AF_INET, syscall.SOCK_DGRAM, &syscall.SockaddrInet4{Addr: loopback, Port: targets.UDPPort})
	_ = os.Chmod(targets.File, 0o666)
	_ = os.Chtimes(targets.File, time.Unix(1, 0), time.Unix(1, 0))
	_ = os.Truncate(targets.File, 1)
	_ = os.WriteFile(targets.File, nil, 0o600)
	_ = os.Remove(targets.File)
	fmt.Fprint(results, "done")
}

func reach(family, kind int, address syscall.Sockaddr) error {
	socket, err := syscall.Socket(family, kind, 0)
	if err != nil {
		return err
	}
	defer syscall.Close(socket)
	if err := syscall.Connect(socket, address); err != nil {
		return err
	}
	_, _ = syscall.Write(socket, []byte{0})
	return nil
}
