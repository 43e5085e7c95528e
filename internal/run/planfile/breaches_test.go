package planfile

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/state"
)

func TestVersion2HoldsBreaches(t *testing.T) {
	root, fixture := state.Root{Dir: testenv.Dir(t)}, testenv.ReadFile(t, "testdata", "v2.json")
	extraAt := func(file string) Extra {
		at := diag.Position{File: file, Line: 2}
		return Extra{
			Breaches:       []diag.Problem{{Position: at, Message: "of a lock"}},
			PolicyBreaches: []diag.Problem{{Position: at, Message: "of a policy"}},
		}
	}
	data, err := Encode(disk.OS{}, root, &plan.Plan{}, extraAt(root.Abs("dotpack.cue")))
	if diff := cmp.Diff(fixture, string(data)); err != nil || diff != "" {
		t.Error(err, diff)
	}
	_, got, err := Decode(disk.OS{}, root, []byte(fixture))
	if diff := cmp.Diff(extraAt("dotpack.cue"), got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}
