package parallel

import (
	"slices"
	"strings"
	"testing"
)

func TestEachItemIsWorkedOnOnce(t *testing.T) {
	counts := make([]int, 100)
	Each(counts, func(i, _ int) { counts[i]++ })
	if slices.Min(counts) != 1 || slices.Max(counts) != 1 {
		t.Errorf("the counts are %v", counts)
	}
}

func TestAWorkersPanicStopsTheOthersAndReachesTheCaller(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "broken" {
			t.Errorf("recovered %v", cause)
		}
	}()
	group, ctx := WithContext(t.Context())
	group.Go(func() error { <-ctx.Done(); return nil })
	group.Go(func() error { panic("broken") })
	_ = group.Wait()
}

func TestSafelyTurnsAPanicIntoAnError(t *testing.T) {
	if err := Safely(func() error { panic("broken") }); err == nil || !strings.Contains(err.Error(), "broken") {
		t.Errorf("got %v", err)
	}
}
