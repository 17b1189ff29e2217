package jsmodules

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/auditgate/auditgate/internal/project"
)

// Config is a tsconfig.json or jsconfig.json, with what it extends. Its paths are relative to the root.
type Config struct {
	Path string
	// Incomplete says that a file it extends could not be read, and may set anything.
	Incomplete bool
	// Module and Resolution are in lower case.
	Module, Resolution string
	// Types names the packages whose globals are visible. It is nil where all of @types are.
	Types  []string
	OutDir string

	baseURL, pathsDir       string
	paths                   map[string][]string
	rootDirs, references    []string
	files, include, exclude []string
}

type configFile struct {
	Extends                 json.RawMessage
	Files, Include, Exclude []string
	References              []struct{ Path string }
	CompilerOptions         struct {
		Module, ModuleResolution, OutDir string
		BaseURL                          *string
		Paths                            map[string][]string
		RootDirs, Types                  []string
	}
}

type configsKey string

// Configs returns the settings that may apply to a file, the nearest first, each before those it refers to.
func (m Modules) Configs(file string) []*Config {
	if IsInstalled(file) {
		return nil
	}
	return project.Shared(m.tree, configsKey(path.Dir(file)), func() (configs []*Config) {
		for dir := range project.FoldersAbove(file) {
			for _, name := range m.existing(strings.TrimPrefix(dir+"/", "./"),
				"tsconfig.json", "jsconfig.json", "tsconfig.app.json", "tsconfig.base.json") {
				config := m.Config(name)
				configs = append(configs, config)
				for _, other := range config.references {
					if path.Dir(other) == dir && m.tree.File(other) != nil {
						configs = append(configs, m.Config(other))
					}
				}
			}
		}
		return configs
	})
}

type configKey string

// Config reads one file of settings.
func (m Modules) Config(name string) *Config {
	return project.Shared(m.tree, configKey(name), func() *Config {
		config := &Config{Path: name}
		m.readConfig(config, name, map[string]bool{})
		return config
	})
}

type configFileKey string

// readConfig lays one file over what it extends.
func (m Modules) readConfig(config *Config, name string, seen map[string]bool) {
	if seen[name] {
		return
	}
	seen[name] = true
	file := readShared(m, configFileKey(name), name, func(file *project.File) *configFile {
		if read := new(configFile); readJSON(file, read) {
			return read
		}
		return nil
	})
	if file == nil {
		config.Incomplete = true
		return
	}
	parents := make([]string, 1)
	if json.Unmarshal(file.Extends, &parents[0]) != nil && json.Unmarshal(file.Extends, &parents) != nil {
		parents = nil
	}
	for _, parent := range parents {
		m.readConfig(config, m.extended(name, parent), seen)
	}
	config.apply(file, name)
}

func (c *Config) apply(file *configFile, name string) {
	dir, options := path.Dir(name), file.CompilerOptions
	setPaths := func(into *[]string, written []string) {
		if written != nil {
			*into = make([]string, len(written))
			for i, each := range written {
				(*into)[i] = c.join(dir, each)
			}
		}
	}
	setPaths(&c.rootDirs, options.RootDirs)
	setPaths(&c.files, file.Files)
	setPaths(&c.include, file.Include)
	setPaths(&c.exclude, file.Exclude)
	c.Module = cmp.Or(strings.ToLower(options.Module), c.Module)
	c.Resolution = cmp.Or(strings.ToLower(options.ModuleResolution), c.Resolution)
	if options.Types != nil {
		c.Types = options.Types
	}
	if options.OutDir != "" {
		c.OutDir = c.join(dir, options.OutDir)
	}
	if options.BaseURL != nil {
		c.baseURL = c.join(dir, *options.BaseURL)
	}
	if options.Paths != nil {
		c.paths, c.pathsDir = options.Paths, dir
	}
	for _, reference := range file.References {
		c.references = append(c.references, path.Join(dir, reference.Path))
	}
}

func (c *Config) join(dir, written string) string {
	if rest, ok := strings.CutPrefix(written, "${configDir}"); ok {
		dir, written = path.Dir(c.Path), rest
	}
	return path.Join(dir, written)
}

// extended returns the file that an "extends" names, or "".
func (m Modules) extended(from, specifier string) string {
	sought := path.Join(path.Dir(from), specifier)
	if specifier != "" && !IsRelative(specifier) {
		name, subpath := splitPackage(specifier)
		folder := m.packageFolder(from, name)
		if name == "" || folder == "" {
			return ""
		}
		if manifest := m.manifestIn(folder); manifest != nil {
			subpath = cmp.Or(append(manifest.Exports.lookUp(subpath), subpath)...)
		}
		sought = path.Join(folder, subpath)
	}
	return cmp.Or(m.existing(sought, "", ".json", "/tsconfig.json")...)
}

// Covers reports whether the settings list a file, so that TypeScript checks it with them.
func (c *Config) Covers(file string) bool {
	matches := func(glob string) bool {
		return doublestar.MatchUnvalidated(glob, file) || doublestar.MatchUnvalidated(path.Join(glob, "**"), file)
	}
	include := c.include
	if include == nil && c.files == nil {
		include = []string{path.Dir(c.Path)}
	}
	return slices.Contains(c.files, file) ||
		slices.ContainsFunc(include, matches) && !slices.ContainsFunc(c.exclude, matches)
}

// mergedWith returns the other paths that "rootDirs" makes one with a path.
func (c *Config) mergedWith(name string) (others []string) {
	for _, dir := range c.rootDirs {
		if rest, below := strings.CutPrefix(name, strings.TrimPrefix(dir+"/", "./")); below {
			for _, other := range c.rootDirs {
				others = append(others, path.Join(other, rest))
			}
		}
	}
	return others
}

// aliased follows "paths" and "baseUrl". It gives NoFile only for a pattern that is more than a lone "*".
func (m Modules) aliased(from, specifier string) (result Target) {
	for _, config := range m.Configs(from) {
		var sought []string
		key, star, matched := bestPattern(config.paths, specifier)
		for _, pattern := range config.paths[key] {
			written := strings.Replace(pattern, "*", star, 1)
			sought = append(sought, config.join(cmp.Or(config.baseURL, config.pathsDir), written))
		}
		if config.baseURL != "" {
			sought = append(sought, path.Join(config.baseURL, specifier))
		}
		switch target := m.firstOf(from, sought); {
		case target.Outcome == Found:
			return target
		case matched && key != "*" && result.Outcome == Unknown && m.governs(config, from):
			result = target
		}
	}
	return result
}

// governs is false for the settings of an outer package that do not list a file's folder.
func (m Modules) governs(config *Config, file string) bool {
	own, its := m.Manifests(file), m.Manifests(config.Path)
	return len(own) == len(its) || config.Covers(path.Join(path.Dir(file), "index.ts"))
}

// SamePaths reports whether two settings map specifiers alike.
func (c *Config) SamePaths(other *Config) bool {
	return c.baseURL == other.baseURL && slices.Equal(c.rootDirs, other.rootDirs) &&
		maps.EqualFunc(c.paths, other.paths, slices.Equal)
}
