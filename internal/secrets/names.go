package secrets

import (
	"path"
	"strings"

	"github.com/auditgate/auditgate/internal/words"
)

// form is what a file's name says about the values in it.
type form int

const (
	anyText  form = iota // code or prose, where a bare word may be a variable
	shell                // a bare word after NAME= is a value
	settings             // every bare word is a value
	sample               // settings that are there to be copied
)

func formOf(file string) form {
	name := strings.ToLower(path.Base(strings.ReplaceAll(file, `\`, "/")))
	switch extension := path.Ext(name); extension {
	case ".example", ".sample", ".template", ".dist", ".tmpl":
		return sample
	case ".env", ".ini", ".cfg", ".conf", ".cnf", ".config", ".properties", ".yaml", ".yml", ".json", ".jsonc",
		".toml", ".xml", ".plist", ".tfvars", ".npmrc", ".pypirc", ".netrc", ".s3cfg", ".service":
		if words.Has(name, "example", "examples", "sample", "template") {
			return sample
		}
		return settings
	case ".sh", ".bash", ".zsh", ".ksh", ".bat", ".cmd", ".envrc", ".bashrc", ".zshrc", ".profile", ".dockerfile":
		return shell
	case ".py", ".js", ".mjs", ".cjs", ".ts":
		return anyText
	}
	switch {
	case strings.HasPrefix(name, ".env.") || name == "credentials":
		return settings
	case strings.HasPrefix(name, "dockerfile") || name == "makefile":
		return shell
	}
	return anyText
}

// hint is what a name says about the value that it is given.
type hint int

const (
	noHint      hint = iota
	mayBeKey         // only a long, random value is a credential
	isKey            // any value is
	isPassword       // any value is, and a person may have chosen it
	shortestKey = 16
)

func hintOf(name string) hint {
	before, last := words.Last(name)
	switch {
	case strings.EqualFold(name, "pwd"): // mostly a folder, which is no value to hide
		return isKey
	case words.NamesPassword(name), strings.HasSuffix(last, "password"), strings.HasSuffix(last, "passwd"),
		last == "pass" &&
			words.OneOf(before, "db", "smtp", "admin", "user", "ftp", "mail", "redis", "mysql", "default"),
		words.OneOf(last, "requirepass", "storepass", "keypass", "sshpass", "dbpass"):
		return isPassword
	case words.NamesKey(name), words.OneOf(last, "secretkey", "accesskey", "clientsecret", "authtoken"),
		before == "key" && last == "base", last == "key" && words.OneOf(before, "account", "master", "auth"):
		return isKey
	case strings.HasSuffix(last, "token"), words.OneOf(last, "pass", "auth", "credential", "credentials"),
		last == "key" && words.IsConstantName(name) && !words.Has(name, "public", "publishable", "gpg"):
		return mayBeKey
	}
	return noHint
}

// NamesCredential reports whether a name, such as a column's, says that its values are credentials.
func NamesCredential(name string) bool {
	before, last := words.Last(name)
	if words.OneOf(last, "hash", "digest", "encrypted") {
		return hintOf(before) >= isKey || before == "token"
	}
	return hintOf(name) >= isKey || strings.HasSuffix(last, "token")
}
