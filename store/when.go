package store

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// ParseAge reads a length of time such as 30d, 2w, 1y, 1d12h or 90min.
func ParseAge(text string) (time.Duration, error) {
	days := map[string]float64{"d": 1, "w": 7, "y": 365}
	inHours := regexp.MustCompile(`[0-9.]+[dwy]`).ReplaceAllStringFunc(strings.ToLower(text), func(part string) string {
		count, err := strconv.ParseFloat(part[:len(part)-1], 64)
		if err != nil {
			return part
		}
		return strconv.FormatFloat(24*count*days[part[len(part)-1:]], 'f', -1, 64) + "h"
	})
	age, err := time.ParseDuration(strings.ReplaceAll(inHours, "min", "m"))
	if err != nil || age < 0 {
		return 0, fmt.Errorf("%q is not an age; write one such as 30d, 2w, 12h or 90min", text)
	}
	return age, nil
}

// ParsePeriod reads a date in now's zone, an RFC 3339 time, or an age before
// now. A date ends at the next midnight, and the others where they start.
func ParsePeriod(text string, now time.Time) (start, end time.Time, err error) {
	if day, err := time.ParseInLocation(time.DateOnly, text, now.Location()); err == nil {
		return day, day.AddDate(0, 0, 1), nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime, "2006-01-02 15:04"} {
		if moment, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return moment, moment, nil
		}
	}
	age, err := ParseAge(text)
	if err != nil {
		return start, end, fmt.Errorf("%q is not a time; "+
			"write a date such as 2026-03-01, an RFC 3339 time, or an age such as 7d", text)
	}
	return now.Add(-age), now.Add(-age), nil
}
