package toolchain

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"iter"
	"os"
	"path/filepath"
	"strings"
)

// environmentsOf lists where the Python environment that belongs to a folder may be, likeliest first.
func environmentsOf(folder string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, find := range []func(string) []string{beside, ofPoetry, ofPipenv, ofConda, ofPyenv} {
			for _, prefix := range find(folder) {
				if (isFile(prefix, "pyvenv.cfg") || isDir(prefix, "conda-meta")) && !yield(prefix) {
					return
				}
			}
		}
	}
}

func beside(folder string) []string {
	var prefixes []string
	// The active one wins where the project has several.
	for _, variable := range []string{"VIRTUAL_ENV", "CONDA_PREFIX"} {
		if active := os.Getenv(variable); filepath.Dir(active) == folder {
			prefixes = append(prefixes, active)
		}
	}
	if chosen := os.Getenv("UV_PROJECT_ENVIRONMENT"); filepath.IsAbs(chosen) && isFile(folder, "uv.lock") {
		prefixes = append(prefixes, chosen)
	} else if chosen != "" {
		prefixes = append(prefixes, filepath.Join(folder, chosen))
	}
	for _, name := range []string{".venv", "venv", "env", ".env", ".conda", ".pixi/envs/default"} {
		prefixes = append(prefixes, filepath.Join(folder, name))
	}
	return prefixes
}

// ofPoetry finds NAME-DIGEST-pyX.Y, where the digest is that of the project's path.
func ofPoetry(folder string) []string {
	if !isFile(folder, "poetry.lock") {
		return nil
	}
	digest := sha256.Sum256([]byte(resolved(folder)))
	mark := "-" + base64.URLEncoding.EncodeToString(digest[:])[:8] + "-py"
	return containing(mark,
		os.Getenv("POETRY_VIRTUALENVS_PATH"),
		filepath.Join(inHome("POETRY_CACHE_DIR", "Library", "Caches", "pypoetry"), "virtualenvs"),
		filepath.Join(inHome("XDG_CACHE_HOME", ".cache"), "pypoetry", "virtualenvs"),
		filepath.Join(inHome("LOCALAPPDATA"), "pypoetry", "Cache", "virtualenvs"))
}

// ofPipenv finds NAME-DIGEST, where the digest is that of the Pipfile's path.
func ofPipenv(folder string) []string {
	if !isFile(folder, "Pipfile") {
		return nil
	}
	digest := sha256.Sum256([]byte(filepath.Join(resolved(folder), "Pipfile")))
	return containing("-"+base64.URLEncoding.EncodeToString(digest[:6]),
		inHome("WORKON_HOME", ".virtualenvs"),
		filepath.Join(inHome("XDG_DATA_HOME", ".local", "share"), "virtualenvs"))
}

func containing(mark string, stores ...string) []string {
	var prefixes []string
	for _, store := range stores {
		for _, prefix := range named(store, "") {
			if strings.Contains(filepath.Base(prefix), mark) {
				prefixes = append(prefixes, prefix)
			}
		}
	}
	return prefixes
}

// ofConda finds the environment that environment.yml names.
func ofConda(folder string) []string {
	name := valueOf(cmp.Or(readSmall(folder, "environment.yml"), readSmall(folder, "environment.yaml")), "name", ":")
	if !filepath.IsLocal(name) {
		return nil
	}
	var prefixes []string
	known := readSmall(inHome("", ".conda", "environments.txt")) + "\n" + os.Getenv("CONDA_PREFIX")
	for prefix := range strings.SplitSeq(known, "\n") {
		if filepath.Base(prefix) == name {
			prefixes = append(prefixes, prefix)
		}
	}
	for _, base := range []string{".conda", "miniconda3", "miniforge3", "anaconda3", "micromamba"} {
		prefixes = append(prefixes, filepath.Join(inHome("", base), "envs", name))
	}
	return append(prefixes, filepath.Join(inHome("MAMBA_ROOT_PREFIX", ".local", "share", "mamba"), "envs", name))
}

// ofPyenv finds a pyenv-virtualenv that .python-version names.
func ofPyenv(folder string) []string {
	wanted := strings.Fields(readSmall(folder, ".python-version"))
	return installed(filepath.Join(inHome("PYENV_ROOT", ".pyenv"), "versions"), "", wanted...)
}
