//go:build amd64 || arm64

package warden

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

const maxLinks = 40

// privateFolders are empty and writable for each run, since much code names them outright.
func privateFolders() []string { return []string{"/tmp", "/dev/shm"} }

// view is a file system that holds the plan's paths, each under its usual name, and nothing else.
type view struct {
	stage string
	// links and folders remember the real file system: a link's target, and what is no link.
	links   map[string]string
	folders map[string]bool
}

// furnish puts the program's files together on the stage, and turns its loopback on.
func furnish(plan *Plan) error {
	v := &view{stage: plan.Stage, links: map[string]string{}, folders: map[string]bool{}}
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return fmt.Errorf("mount: %w", err)
	}
	for _, folder := range append([]string{"/"}, privateFolders()...) {
		err := v.mount("tmpfs", folder, 0, fmt.Sprintf("size=%d,mode=0755", min(plan.Disk, plan.Memory)/4))
		if err != nil {
			return err
		}
	}
	if err := v.mount("proc", "/proc", unix.MS_RDONLY|unix.MS_NOEXEC, ""); err != nil {
		return err
	}
	if err := v.bindAll(append(devices(), plan.Read...), plan.Write, plan.Program); err != nil {
		return err
	}
	for name, fd := range map[string]string{"fd": "", "stdin": "/0", "stdout": "/1", "stderr": "/2"} {
		v.links["/dev/"+name] = "/proc/self/fd" + fd
	}
	for link, target := range v.links {
		// One that lies in a bound folder is there already.
		if os.MkdirAll(v.stage+filepath.Dir(link), 0o755) == nil {
			_ = os.Symlink(target, v.stage+link)
		}
	}
	if err := makeReadOnly(v.stage, 0); err != nil || plan.Network {
		return err
	}
	return raiseLoopback()
}

func (v *view) mount(kind, folder string, flags uintptr, options string) error {
	err := os.MkdirAll(v.stage+folder, 0o755)
	if err == nil {
		err = unix.Mount(kind, v.stage+folder, kind, flags|unix.MS_NOSUID|unix.MS_NODEV, options)
	}
	if err != nil {
		return fmt.Errorf("mount %s: %w", folder, err)
	}
	return nil
}

func (v *view) bindAll(read, write []string, program string) error {
	v.resolve(program)
	var sources []string
	for _, path := range read {
		if source := v.resolve(path); source != "" && !within(source, "/proc") {
			sources = append(sources, source)
		}
	}
	slices.Sort(sources)
	var bound []string
	for _, source := range sources {
		if slices.ContainsFunc(bound, func(folder string) bool { return within(source, folder) }) {
			continue
		}
		bound = append(bound, source)
		if err := errors.Join(v.bind(source), makeReadOnly(v.stage+source, unix.AT_RECURSIVE)); err != nil {
			return err
		}
	}
	for _, path := range write {
		if err := v.bind(v.resolve(path)); err != nil {
			return err
		}
	}
	return nil
}

// resolve follows a path as the kernel does, and notes each link on the way. It returns "" if nothing is there.
func (v *view) resolve(path string) string {
	at, rest := "/", strings.Split(path, "/")
	for followed := 0; len(rest) > 0; {
		next := filepath.Join(at, rest[0])
		rest = rest[1:]
		if _, known := v.links[next]; !known && !v.folders[next] {
			switch target, err := os.Readlink(next); {
			case err == nil:
				v.links[next] = target
			case errors.Is(err, unix.EINVAL):
				v.folders[next] = true
			default:
				return ""
			}
		}
		target, isLink := v.links[next]
		if !isLink {
			at = next
			continue
		}
		if followed++; followed > maxLinks {
			return ""
		}
		if rest = append(strings.Split(target, "/"), rest...); filepath.IsAbs(target) {
			at = "/"
		}
	}
	return at
}

func (v *view) bind(source string) error {
	info, err := os.Stat(source)
	if err != nil {
		return err
	}
	point := v.stage + source
	if info.IsDir() {
		err = os.MkdirAll(point, 0o755)
	} else if err = os.MkdirAll(filepath.Dir(point), 0o755); err == nil {
		err = unix.Mknod(point, unix.S_IFREG|0o600, 0)
	}
	if err == nil || errors.Is(err, fs.ErrExist) {
		err = unix.Mount(source, point, "", unix.MS_BIND|unix.MS_REC, "")
	}
	if err != nil {
		return fmt.Errorf("mount %s: %w", source, err)
	}
	return nil
}

func makeReadOnly(point string, flags uint) error {
	err := unix.MountSetattr(unix.AT_FDCWD, point, flags, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY})
	return os.NewSyscallError("mount_setattr", err)
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return os.NewSyscallError("socket", err)
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
	return os.NewSyscallError("loopback", unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request))
}

func within(path, folder string) bool {
	rest, ok := strings.CutPrefix(path, folder)
	return ok && (rest == "" || rest[0] == '/' || folder == "/")
}
