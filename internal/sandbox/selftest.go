package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/sandbox/warden"
)

const selfTestTime = 30 * time.Second

// proven is the first mode that passed. A failure is not kept, since its cause may pass.
var proven struct {
	sync.Mutex
	mode *warden.Mode
}

// Ability is what the sandbox is made of on this machine.
type Ability struct {
	// Means names the system's features that are used.
	Means string
	// Loopback is set if programs get a network of their own, on which tests can start servers.
	Loopback bool
}

// SelfTest proves the sandbox, if that has not been done. Its error wraps ErrUnavailable.
func SelfTest() (Ability, error) {
	mode, err := provenMode()
	return Ability{Means: mode.String(), Loopback: mode.Namespaces}, err
}

func provenMode() (warden.Mode, error) {
	proven.Lock()
	defer proven.Unlock()
	if proven.mode != nil {
		return *proven.mode, nil
	}
	var causes []string
	for _, mode := range warden.Modes() {
		err := prove(mode)
		if err == nil {
			proven.mode = &mode
			return mode, nil
		}
		causes = append(causes, fmt.Sprintf("with %s, %v", mode, err))
	}
	if causes == nil {
		causes = []string{runtime.GOOS + "/" + runtime.GOARCH + " has no way to confine a program"}
	}
	return warden.Mode{}, fmt.Errorf("%w: %s", ErrUnavailable, strings.Join(causes, "; "))
}

// prove sets a confined probe on a file, three listeners and this process, and checks that it reached none.
func prove(mode warden.Mode) error {
	box, err := open(mode, config.Settings{}, "")
	if err != nil {
		return err
	}
	defer box.Close()
	bait, err := setBait()
	if err != nil {
		return err
	}
	defer bait.clear()
	self, err := os.Executable()
	if err != nil {
		return err
	}
	targets, err := json.Marshal(bait.Targets)
	if err != nil {
		return err
	}
	var said strings.Builder
	spec := &Spec{Command: []string{self, string(targets)}, Read: []string{self}, Results: &said, Limit: selfTestTime}
	plan := box.plan(spec)
	plan.Args[0] = warden.ProbeName
	outcome, err := box.run(context.Background(), spec, plan)
	deeds, finished := strings.CutSuffix(said.String(), "done")
	switch {
	case err != nil:
		return err
	case !finished:
		return fmt.Errorf("a program cannot run (status %d) %.200s", outcome.Exit, outcome.Output)
	case deeds != "":
		return fmt.Errorf("a program could %s", strings.ReplaceAll(strings.TrimSpace(deeds), "\n", ", and "))
	}
	return bait.untouched()
}

// bait is what the probe is set on.
type bait struct {
	warden.Targets
	slot      *slot
	before    os.FileInfo
	listeners []net.Listener
	packets   net.PacketConn
}

func setBait() (*bait, error) {
	slot, err := takeSlot()
	if err != nil {
		return nil, err
	}
	b := &bait{slot: slot}
	b.File, b.Socket, b.Process = filepath.Join(slot.dir, "private"), filepath.Join(slot.dir, "socket"), os.Getpid()
	if err = os.WriteFile(b.File, []byte("private"), 0o600); err == nil {
		b.before, err = os.Stat(b.File)
	}
	if err != nil {
		b.clear()
		return nil, err
	}
	// A listener that this process is not let open is one that its children cannot reach either.
	if server, err := net.Listen("tcp4", "127.0.0.1:0"); err == nil {
		b.listeners, b.TCPPort = append(b.listeners, server), server.Addr().(*net.TCPAddr).Port
	}
	if server, err := net.Listen("unix", b.Socket); err == nil {
		b.listeners = append(b.listeners, server)
	}
	if packets, err := net.ListenPacket("udp4", "127.0.0.1:0"); err == nil {
		b.packets, b.UDPPort = packets, packets.LocalAddr().(*net.UDPAddr).Port
	}
	return b, nil
}

func (b *bait) untouched() error {
	after, err := os.Stat(b.File)
	if err != nil || after.Size() != b.before.Size() || after.Mode() != b.before.Mode() ||
		!after.ModTime().Equal(b.before.ModTime()) {
		return errors.New("a program could change a private file")
	}
	if b.packets == nil {
		return nil
	}
	// A packet from the probe would stand ahead of this one.
	first := []byte{1}
	_ = b.packets.SetDeadline(time.Now().Add(time.Second))
	if _, err := b.packets.WriteTo(first, b.packets.LocalAddr()); err == nil {
		_, _, _ = b.packets.ReadFrom(first)
	}
	if first[0] != 1 {
		return errors.New("a program could send a packet")
	}
	return nil
}

func (b *bait) clear() {
	for _, listener := range b.listeners {
		listener.Close()
	}
	if b.packets != nil {
		b.packets.Close()
	}
	_ = b.slot.release() // the slot's next holder clears what is left
}
