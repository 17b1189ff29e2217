package osv

import (
	"cmp"
	"strings"

	gocvss30 "github.com/pandatix/go-cvss/30"
	gocvss31 "github.com/pandatix/go-cvss/31"
	gocvss40 "github.com/pandatix/go-cvss/40"

	"github.com/auditgate/auditgate/internal/audit"
)

// rating holds a CVSS vector, not a number.
type rating struct{ Type, Score string }

// severityOf trusts a CVSS 3 vector first, then the database's own word, then a
// CVSS 4 vector. It returns "" for an unrated advisory.
func severityOf(id string, ratings []rating, word string) audit.Severity {
	if strings.HasPrefix(id, "MAL-") {
		return audit.Critical
	}
	var third, fourth audit.Severity
	for _, r := range ratings {
		if vector, err := gocvss31.ParseVector(r.Score); err == nil {
			third = cmp.Or(third, band(vector.BaseScore()))
		} else if vector, err := gocvss30.ParseVector(r.Score); err == nil {
			third = cmp.Or(third, band(vector.BaseScore()))
		} else if vector, err := gocvss40.ParseVector(r.Score); err == nil {
			fourth = cmp.Or(fourth, band(vector.Score()))
		}
	}
	named := audit.Severity(strings.Replace(strings.ToLower(word), "moderate", "medium", 1))
	if named.Rank() < 0 {
		named = ""
	}
	return cmp.Or(third, named, fourth)
}

func band(score float64) audit.Severity {
	switch {
	case score >= 9:
		return audit.Critical
	case score >= 7:
		return audit.High
	case score >= 4:
		return audit.Medium
	}
	return audit.Low
}
