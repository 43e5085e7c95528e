//go:build realhosts

package doctoring_test

import (
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/realhost"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestDoctorReadsTheRecordsThatRealHostsWrite(t *testing.T) {
	for _, name := range []string{"codex", "qwen-code"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := testenv.NewProject(t, everyKind(name))
			p.Must(0, "apply")
			if len(lines(examine(t, p), "installed")) == 0 {
				t.Error("nothing waits for consent")
			}
			realhost.Named(t, name).In(t, p).Approve()
			wantLines(t, lines(examine(t, p), "installed"))
		})
	}
}
