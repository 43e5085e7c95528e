package define

import (
	"strings"
	"testing"
	"time"
)

func TestNoDefinitionIsEvaluatedAfterTheDeadline(t *testing.T) {
	files := []File{{Location: "hosts/heron.cue", Data: []byte("version: 1\n")}}
	err := evaluateBy(time.Now().Add(-time.Second), files)
	if err == nil || !strings.Contains(err.Error(), "together take more than") || files[0].Fields != nil {
		t.Errorf("too late: got %v and %v", files[0].Fields, err)
	}
	if err := evaluateBy(time.Now().Add(time.Minute), files); err != nil || files[0].Fields == nil {
		t.Errorf("in time: got %v and %v", files[0].Fields, err)
	}
}
