package sandbox

import (
	"slices"
	"strings"
	"unicode"
)

// Denied reports whether a failing program's text reads as if it met the sandbox's
// walls. It is a reason to withhold blame, and never a reason to approve.
func Denied(text string) bool {
	codes := []string{"EACCES", "EPERM", "EROFS", "ENETUNREACH", "ECONNREFUSED", "EAI_AGAIN"}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && r != '_' }) {
		if slices.Contains(codes, word) {
			return true
		}
	}
	text = strings.ToLower(text)
	return slices.ContainsFunc([]string{
		"operation not permitted", "[errno 13]", ": permission denied",
		"read-only file system", "no space left on device", "file too large",
		"network is unreachable", "connection refused", "cannot assign requested address", "fetch failed",
		"name resolution", "name or service not known", "nodename nor servname", "getaddrinfo",
		"no such host", "could not resolve host", "could not translate host name", "dial udp",
		"not a git repository", "exit status 128", // git's status outside a repository
	}, func(sign string) bool { return strings.Contains(text, sign) })
}
