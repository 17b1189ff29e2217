package sandbox

import (
	"slices"
	"strings"
)

// Denied reports whether a failing program's text reads as if it met the sandbox's
// walls. It is a reason to withhold blame, and never a reason to approve.
func Denied(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc([]string{
		"operation not permitted",
		"[errno 13]",
		": permission denied",
		"eacces",
		"eperm",
		"read-only file system",
		"erofs",
		"no space left on device",
		"file too large",
		"network is unreachable",
		"enetunreach",
		"connection refused",
		"econnrefused",
		"cannot assign requested address",
		"name resolution",
		"name or service not known",
		"nodename nor servname",
		"getaddrinfo",
		"eai_again",
		"no such host",
		"could not resolve host",
		"could not translate host name",
		"dial udp",
		"fetch failed", "not a git repository", "exit status 128", // git's status outside a repository
	}, func(sign string) bool { return strings.Contains(text, sign) })
}
