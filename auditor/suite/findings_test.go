package suite

import "testing"

func TestGistTellsPytestsStepsFromASum(t *testing.T) {
	const message = "assert 3 == (1 + 1)\n +  where 3 = f(2)\n +  and   1 = g()"
	if got, want := gist(message), "assert 3 == (1 + 1), where 3 = f(2), and 1 = g()"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
