package osv

import (
	"cmp"
	"math"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
)

// rating holds a CVSS vector, not a number.
type rating struct{ Type, Score string }

// severityOf trusts a CVSS 3 vector first, then the database's own word, then
// an estimate from a CVSS 4 vector. It returns "" for an unrated advisory.
func severityOf(id string, ratings []rating, word string) audit.Severity {
	if strings.HasPrefix(id, "MAL-") {
		return audit.Critical
	}
	var exact, estimated, named audit.Severity
	for _, r := range ratings {
		switch metrics := metricsOf(r.Score); {
		case strings.HasPrefix(metrics["CVSS"], "3"):
			exact = cmp.Or(exact, band(baseScore(metrics)))
		case strings.HasPrefix(metrics["CVSS"], "4"):
			estimated = cmp.Or(estimated, band(baseScore(asVersion3(metrics))))
		}
	}
	if candidate := audit.Severity(
		strings.Replace(strings.ToLower(word), "moderate", "medium", 1),
	); candidate.Rank() >= 0 {
		named = candidate
	}
	return cmp.Or(exact, named, estimated)
}

func metricsOf(vector string) map[string]string {
	metrics := map[string]string{}
	for part := range strings.SplitSeq(vector, "/") {
		name, value, _ := strings.Cut(part, ":")
		metrics[name] = value
	}
	return metrics
}

// asVersion3 maps each CVSS 4 metric to its nearest forerunner.
func asVersion3(v4 map[string]string) map[string]string {
	v3 := map[string]string{"AV": v4["AV"], "AC": v4["AC"], "PR": v4["PR"], "UI": "N", "S": "U"}
	if v4["AT"] == "P" {
		v3["AC"] = "H"
	}
	if v4["UI"] != "N" {
		v3["UI"] = "R"
	}
	for _, impact := range []string{"C", "I", "A"} {
		v3[impact] = v4["V"+impact]
		if subsequent := v4["S"+impact]; subsequent != "N" {
			v3["S"] = "C"
			if v3[impact] == "N" {
				v3[impact] = subsequent
			}
		}
	}
	return v3
}

// baseScore is the formula of the CVSS 3.1 specification, section 7.1. It is NaN for a broken vector.
func baseScore(metrics map[string]string) float64 {
	weight := func(metric, values string, weights ...float64) float64 {
		if i := strings.Index(values, metrics[metric]); i >= 0 && len(metrics[metric]) == 1 {
			return weights[i]
		}
		return math.NaN()
	}
	spared := func(metric string) float64 { return 1 - weight(metric, "HLN", 0.56, 0.22, 0) }
	harm := 1 - spared("C")*spared("I")*spared("A")
	impact, privileges, scale := 6.42*harm, weight("PR", "NLH", 0.85, 0.62, 0.27), 1.0
	if metrics["S"] == "C" {
		impact, privileges, scale = 7.52*(harm-0.029)-3.25*math.Pow(
			harm-0.02,
			15,
		), weight(
			"PR",
			"NLH",
			0.85,
			0.68,
			0.5,
		), 1.08
	}
	if impact <= 0 {
		return 0
	}
	ease := 8.22 * weight(
		"AV",
		"NALP",
		0.85,
		0.62,
		0.55,
		0.2,
	) * weight(
		"AC",
		"LH",
		0.77,
		0.44,
	) * privileges * weight(
		"UI",
		"NR",
		0.85,
		0.62,
	)
	return math.Ceil(math.Round(min(scale*(impact+ease), 10)*100_000)/10_000) / 10
}

func band(score float64) audit.Severity {
	switch {
	case math.IsNaN(score):
		return ""
	case score >= 9:
		return audit.Critical
	case score >= 7:
		return audit.High
	case score >= 4:
		return audit.Medium
	}
	return audit.Low
}
