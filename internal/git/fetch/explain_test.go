package fetch

import (
	"errors"
	"testing"
)

func TestAConnectionThatBreaksIsBlamedOnTheNetwork(t *testing.T) {
	for output, want := range map[string]cause{
		"read tcp 127.0.0.1:43056->127.0.0.1:44333: read: connection reset by peer": unreachable,
		"write tcp 127.0.0.1:43056->127.0.0.1:44333: write: broken pipe":            unreachable,
		"fatal: bad object": unknownCause,
	} {
		if got := classify(errors.New(output)); got != want {
			t.Errorf("%q has the cause %d, want %d", output, got, want)
		}
	}
}
