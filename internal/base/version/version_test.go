package version

import (
	"runtime/debug"
	"testing"
)

func TestOnlyAReleaseOfThisModuleBeatsTheSource(t *testing.T) {
	for built, want := range map[debug.Module]string{
		{Path: module, Version: "v0.3.1"}:                               "v0.3.1",
		{Path: module, Version: "(devel)"}:                              "",
		{Path: module, Version: "v0.1.1-0.20260101000000-0123456789ab"}: "",
		{Path: module, Version: "v0.1.0+dirty"}:                         "",
		{Path: "example.test/importer", Version: "v7.0.0"}:              "",
	} {
		if got := installed(&debug.BuildInfo{Main: built}); got != want {
			t.Errorf("%v: got %q, want %q", built, got, want)
		}
	}
}

func TestARangeIsJudgedByTheStampOrElseTheSource(t *testing.T) {
	t.Cleanup(func() { Stamp("") })
	for _, c := range []struct {
		stamp, wanted string
		isMet         bool
	}{
		{"", Source, true}, {"", ">" + Source, false}, {"", "<0.2", false},
		{"v9.1.0", ">=9.1", true}, {"v9.1.0", "^8", false}, {"v9.1.0-rc.1", ">=9.1", true},
		{"nightly", ">=0.2", true},
	} {
		Stamp(c.stamp)
		if isMet, err := Meets(c.wanted); err != nil || isMet != c.isMet {
			t.Errorf("%s against %q: got %v, %v", Current(), c.wanted, isMet, err)
		}
	}
}
