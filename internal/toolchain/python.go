package toolchain

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Python is an interpreter with its installed packages.
type Python struct {
	// Program is the interpreter to start. It is "" for an environment whose interpreter is gone.
	Program string
	// Prefix is the environment's folder.
	Prefix string
	// Own is set if the environment is tied to the project, and not just active or first on PATH.
	Own bool
	// Major and Minor are its version.
	Major, Minor int
	// Stdlib is the folder of the standard library, or "".
	Stdlib string
	// SitePackages are the folders of installed packages, in the order that Python searches them.
	SitePackages []string
	// UserBase is where `pip install --user` puts packages, if they count.
	UserBase string
	// Folders are what the interpreter must be able to read.
	Folders []string
}

// FindPython returns the project's own environment, else the active one, else the Python on PATH.
func FindPython(root, dir string) (*Python, error) {
	if python := OwnPython(root, dir); python != nil {
		return python, nil
	}
	others := []string{os.Getenv("VIRTUAL_ENV"), os.Getenv("CONDA_PREFIX")}
	for _, folder := range upward(root, dir) {
		wanted := strings.Fields(readSmall(folder, ".python-version"))
		others = append(others, installed(filepath.Join(inHome("PYENV_ROOT", ".pyenv"), "versions"), "", wanted...)...)
		others = append(others, installed(uvPythons(), "cpython-", wanted...)...)
	}
	for _, prefix := range others {
		if python := pythonIn(prefix); python != nil {
			return python, nil
		}
	}
	for _, name := range []string{"python3", "python"} {
		if program, err := FindProgram(root, dir, name); err == nil {
			if python := PythonAt(program); python != nil {
				return python, nil
			}
		}
	}
	for _, prefix := range named(uvPythons(), "cpython-3") {
		if python := pythonIn(prefix); python != nil {
			return python, nil
		}
	}
	return nil, fmt.Errorf("python is %w", ErrNotFound)
}

// OwnPython is FindPython for an environment of the project itself. It returns nil if there is none.
func OwnPython(root, dir string) *Python {
	for _, folder := range upward(root, dir) {
		for prefix := range environmentsOf(folder) {
			if python := pythonIn(prefix); python != nil {
				python.Own = true
				return python
			}
		}
	}
	return nil
}

func uvPythons() string {
	shared := filepath.Join(inHome("XDG_DATA_HOME", ".local", "share"), "uv", "python")
	return cmp.Or(os.Getenv("UV_PYTHON_INSTALL_DIR"), shared)
}

// pythonIn describes the environment or installation in a folder, or returns nil.
func pythonIn(prefix string) *Python {
	if !filepath.IsAbs(prefix) {
		return nil
	}
	for _, name := range []string{"bin/python3", "bin/python", "Scripts/python.exe", "python.exe"} {
		if program := filepath.Join(prefix, name); isProgram(program) {
			return PythonAt(program)
		}
	}
	return virtualEnvironment(prefix, "")
}

// PythonAt describes the Python 3 that a program is, or returns nil.
func PythonAt(program string) *Python {
	if python := virtualEnvironment(filepath.Dir(filepath.Dir(program)), program); python != nil {
		return python
	}
	python := installation(program)
	if python != nil {
		python.UserBase = inHome("PYTHONUSERBASE", ".local")
		user := parts(python.UserBase, "lib/"+python.name()+"/site-packages")
		python.SitePackages = append(user, python.SitePackages...)
		python.Folders = append(python.Folders, user...)
	}
	return python
}

func (p *Python) name() string { return fmt.Sprintf("python%d.%d", p.Major, p.Minor) }

// installation describes an interpreter that has its own standard library.
func installation(program string) *Python {
	program = resolved(program)
	if folder := filepath.Dir(program); strings.HasSuffix(program, ".exe") && isFile(folder, "Lib", "os.py") {
		python := &Python{Program: program, Prefix: folder, Stdlib: filepath.Join(folder, "Lib"), Major: 3}
		python.SitePackages = parts(folder, "Lib/site-packages")
		if libraries := named(folder, "python3"); len(libraries) > 0 {
			_, _ = fmt.Sscanf(filepath.Base(libraries[0]), "python3%d", &python.Minor) // python312.dll
		}
		return python
	}
	prefix, name := filepath.Dir(filepath.Dir(program)), filepath.Base(program)
	if !strings.HasPrefix(name, "python3.") {
		name = "python3."
	}
	for _, lib := range []string{"lib", "lib64"} {
		for _, stdlib := range named(filepath.Join(prefix, lib), name) {
			stdlib = resolved(stdlib) // conda links python3.1 to python3.12
			version := numbers(filepath.Base(stdlib))
			if len(version) < 2 || !isFile(stdlib, "os.py") {
				continue
			}
			python := &Python{Program: program, Prefix: prefix, Stdlib: stdlib, Major: version[0], Minor: version[1]}
			name = filepath.Base(stdlib)
			python.SitePackages = parts(prefix,
				"local/lib/"+name+"/dist-packages", "local/lib64/"+name+"/site-packages",
				"local/lib/"+name+"/site-packages", "lib/python3/dist-packages",
				"lib/"+name+"/site-packages")
			if lib == "lib64" {
				python.SitePackages = append(python.SitePackages, parts(prefix, "lib64/"+name+"/site-packages")...)
			}
			python.Folders = installationParts(prefix)
			return python
		}
	}
	return nil
}

func installationParts(prefix string) []string {
	names := []string{"bin", "lib", "lib64", "include", "Python", "Resources"}
	if isDir(prefix, "conda-meta") { // conda keeps its packages' data beside them
		names = append(names, "share", "ssl")
	}
	return parts(prefix, names...)
}

func virtualEnvironment(prefix, program string) *Python {
	settings := readSmall(prefix, "pyvenv.cfg")
	if settings == "" {
		return nil
	}
	python := &Python{Program: program, Prefix: prefix, SitePackages: parts(prefix, "Lib/site-packages")}
	version := numbers(cmp.Or(valueOf(settings, "version_info", "="), valueOf(settings, "version", "=")))
	for _, lib := range named(filepath.Join(prefix, "lib"), "python3") {
		if len(version) < 2 {
			version = numbers(filepath.Base(lib))
		}
		python.SitePackages = append(python.SitePackages, parts(prefix, "lib/"+filepath.Base(lib)+"/site-packages")...)
	}
	if len(python.SitePackages) == 0 {
		return nil
	}
	if len(version) >= 2 {
		python.Major, python.Minor = version[0], version[1]
	}
	python.Folders = parts(prefix, "pyvenv.cfg", "bin", "lib", "lib64", "include", "share")

	base, home := installation(program), valueOf(settings, "home", "=")
	for _, name := range []string{python.name(), "python3", "python.exe"} {
		if base == nil && filepath.IsAbs(home) { // the environment holds a copy, and not a link
			base = installation(filepath.Join(home, name))
		}
	}
	if base == nil {
		return python
	}
	python.Stdlib = base.Stdlib
	python.Folders = append(python.Folders, base.Folders...)
	if filepath.IsAbs(home) && resolved(filepath.Dir(home)) == base.Prefix { // the same, by the name that Python uses
		python.Folders = append(python.Folders, installationParts(filepath.Dir(home))...)
	}
	if strings.EqualFold(valueOf(settings, "include-system-site-packages", "="), "true") {
		python.SitePackages = append(python.SitePackages, base.SitePackages...)
	}
	return python
}

// Has reports whether a top-level module or package is installed.
func (p *Python) Has(module string) bool {
	for _, folder := range p.SitePackages {
		if isDir(folder, module) || isFile(folder, module+".py") {
			return true
		}
	}
	return false
}
