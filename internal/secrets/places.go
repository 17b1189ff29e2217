package secrets

import (
	"strings"

	"github.com/auditgate/auditgate/internal/words"
)

// placePatterns lead from a keyword to a value that may be a credential, whatever it looks like.
var placePatterns = []*pattern{
	{
		keywords: []string{"pass", "pw", "secret", "key", "token", "auth", "credential", "login", "cookie"},
		follow:   (*search).afterName,
	},
	{keywords: []string{"://"}, follow: (*search).inAddress},
	{keywords: []string{"identified by "}, follow: (*search).inGrant},
	{keywords: []string{"curl ", "mysql", "sshpass ", "docker login ", "redis-cli "}, follow: (*search).inCommand},
}

func passwordAt(start int) given { return given{name: "password", hint: isKey, start: start} }

func (s *search) inAddress(at int) {
	c := cursor{s.text, at + len("://")}
	start := c.at
	authority := c.until("/ \t\\<>," + quotes)
	colon, end := strings.IndexByte(authority, ':'), strings.LastIndexByte(authority, '@')
	if colon >= 0 && colon < end && !strings.ContainsAny(authority[colon:end], "{}") {
		s.add(passwordAt(at), start+colon+1, start+end, false)
	}
}

func (s *search) inGrant(at int) {
	s.literals(passwordAt(at), cursor{s.text, at + len("identified by ")})
}

// inCommand knows the programs that take a password after a one-letter flag.
func (s *search) inCommand(at int) {
	c := cursor{s.text, at}
	program, flags := strings.ToLower(c.until(" ")), []string{" -p "}
	switch {
	case program == "curl":
		flags = []string{" -u ", " --user "}
	case program == "redis-cli":
		flags = []string{" -a "}
	case strings.HasPrefix(program, "mysql"):
		flags = []string{" -p"}
	}
	_, end := lineAround(s.text, c.at, 0, farthest)
	for _, flag := range flags {
		found := strings.Index(s.text[c.at:end], flag)
		if found < 0 {
			continue
		}
		value := cursor{s.text, c.at + found + len(flag)}
		if program == "curl" {
			if value.skip(`"'`); value.until(": ") == "" || value.take(":") == "" {
				continue
			}
		}
		if !s.literals(passwordAt(at), value) {
			s.word(passwordAt(at), value, " \t;&|<>)")
		}
	}
}

// afterOtherName handles the names that are not followed by the credential itself, and reports whether this is one.
func (s *search) afterOtherName(g given, c cursor) bool {
	switch _, last := words.Last(g.name); {
	case last == "authorization", last == "cookie":
		s.inHeader(g, c, last == "cookie")
	case (last == "login" || strings.HasSuffix(g.name, "BasicAuth")) && c.take("(") != "":
		s.secondArgument(g, c)
	case g.name == "auth" && c.skip(" =:") != "" && c.take("(") != "":
		s.secondArgument(g, c)
	default:
		return false
	}
	return true
}

func (s *search) inHeader(g given, c cursor, isCookie bool) {
	if !strings.ContainsAny(c.skip(`\"']:=,> `), ":=,") {
		return
	}
	g.hint = isKey
	if !isCookie && c.take("Basic ", "Bearer ", "Token ", "ApiKey ", "Bot ") != "" {
		if word := c; changes(word.until(" \\"+quotes)) > 2 || LooksGenerated(s.text[c.at:word.at]) {
			s.word(g, c, " \t,;<")
		}
		return
	}
	for g.hint = mayBeKey; isCookie && c.at-g.start < farthest; c.skip("; ") {
		if c.skip(letters+digits+"_.-") == "" || c.take("=") == "" {
			return
		}
		s.word(g, c, "; ")
		c.until("; " + quotes)
	}
}

// secondArgument handles login(user, "password").
func (s *search) secondArgument(g given, c cursor) {
	c.skip(" \t\r\n")
	first := c.until(",")
	if c.take(",") != "" && strings.Count(first, "(") == strings.Count(first, ")") {
		c.skip(" \t\r\n")
		g.hint = isKey
		s.literals(g, c)
	}
}
