package sandbox

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/words"
)

// Denied reports whether a failing program's text reads as if it met the sandbox's
// walls. It is a reason to withhold blame, and never a reason to approve.
func Denied(text string) bool {
	codes := []string{"EACCES", "EPERM", "EROFS", "ENETUNREACH", "ECONNREFUSED", "EAI_AGAIN"}
	if slices.ContainsFunc(codes, func(code string) bool { return hasPhrase(text, code) }) {
		return true
	}
	text = strings.ToLower(text)
	return slices.ContainsFunc([]string{
		"operation not permitted", "[errno 13]", ": permission denied",
		"read-only file system", "no space left on device", "file too large",
		"network is unreachable", "connection refused", "cannot assign requested address", "fetch failed",
		"name resolution", "name or service not known", "nodename nor servname",
		"getaddrinfo failed", "getaddrinfo enotfound",
		"no such host", "could not resolve host", "could not translate host name", "dial udp",
		"not a git repository", "exit status 128", // git's status outside a repository
	}, func(sign string) bool { return hasPhrase(text, sign) })
}

// hasPhrase reports whether the phrase stands in the text, and not as a part of longer words.
func hasPhrase(text, phrase string) bool {
	joins := func(at int) bool {
		return at > 0 && at < len(text) && words.IsWordByte(text[at-1]) && words.IsWordByte(text[at])
	}
	for at := 0; ; at++ {
		found := strings.Index(text[at:], phrase)
		if found < 0 {
			return false
		}
		if at += found; !joins(at) && !joins(at+len(phrase)) {
			return true
		}
	}
}
