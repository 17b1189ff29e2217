package store

import (
	"testing"
	"time"
)

func TestParseAge(t *testing.T) {
	const day = 24 * time.Hour
	for text, want := range map[string]time.Duration{
		"30d": 30 * day, "2W": 14 * day, "1y": 365 * day, "1d12h": 36 * time.Hour, "0.5d": 12 * time.Hour,
		"90min": 90 * time.Minute, "90m": 90 * time.Minute, "0s": 0,
	} {
		if got, err := ParseAge(text); err != nil || got != want {
			t.Errorf("ParseAge(%q) = %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "30", "-1d", "d", "1.2.3d", "6mo", "30 days", "999999999y"} {
		if got, err := ParseAge(text); err == nil {
			t.Errorf("ParseAge(%q) = %v", text, got)
		}
	}
}

func TestParsePeriod(t *testing.T) {
	now := epoch.In(time.FixedZone("", 2*60*60))
	for text, want := range map[string]string{
		"2026-02-28":           "02-27 22:00 to 02-28 22:00",
		"2026-02-28 09:30":     "02-28 07:30 to 02-28 07:30",
		"2026-02-28T09:30:00Z": "02-28 09:30 to 02-28 09:30",
		"2d":                   "02-27 12:00 to 02-27 12:00",
	} {
		start, end, err := ParsePeriod(text, now)
		if got := start.UTC().
			Format("01-02 15:04") +
			" to " + end.UTC().
			Format("01-02 15:04"); err != nil ||
			got != want {
			t.Errorf("ParsePeriod(%q) = %s, %v", text, got, err)
		}
	}
	for _, text := range []string{"01/02/2026", "2026-02-30"} {
		if _, _, err := ParsePeriod(text, now); err == nil {
			t.Errorf("%q passed for a time", text)
		}
	}
}
