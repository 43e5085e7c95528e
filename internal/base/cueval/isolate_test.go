package cueval

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestRunawayEvaluationIsRefused(t *testing.T) {
	doubling := "_a0: \"xxxxxxxx\"\n"
	for i := range 40 {
		doubling += fmt.Sprintf("_a%d: _a%d + _a%d\n", i+1, i, i)
	}
	const comprehension = "import \"list\"\n_r: list.Range(0, 1000, 1)\n_x: [for a in _r for b in _r for c in _r {v: a}]"
	const slow = "import \"list\"\n_r: list.Range(0, 1000, 1)\n_x: [for a in _r for b in _r for c in _r if c < 0 {}]"
	for _, c := range []struct {
		source string
		time   time.Duration
		want   string
	}{
		{comprehension, time.Hour, "too much memory"},
		{doubling, time.Hour, "too much memory"},
		{slow, time.Millisecond, "takes more than 1ms"},
	} {
		d := &Document{file: "d.cue", text: c.source, sensitive: mayBeSecret}
		d.evaluate(job{Text: c.source, Schema: shopSource, Definition: "#Shop", Time: c.time, Bytes: 40 << 20})
		wantError(t, d.Err(), "d.cue: ", c.want, "fix: ")
	}
}

func TestPolicyLimitsGrowWithTheState(t *testing.T) {
	base := newJob("")
	small, large := base.against(State{JSON: "{}"}), base.against(State{JSON: strings.Repeat(" ", 10<<20)})
	if small.Time != base.Time || small.Bytes != base.Bytes {
		t.Errorf("a small state has the limits %v and %d", small.Time, small.Bytes)
	}
	if large.Time < 5*base.Time || large.Bytes < 5*base.Bytes {
		t.Errorf("a large state has the limits %v and %d", large.Time, large.Bytes)
	}
}
