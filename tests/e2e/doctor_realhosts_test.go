//go:build realhosts

package e2e

import (
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/realhost"
)

func TestDoctorReadsTheRecordsThatRealHostsWrite(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"codex", "qwen-code"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, doctorSources(name))
			p.Must(0, "apply")
			if len(findingLines(examine(t, p), "installed", "subfolder")) == 0 {
				t.Error("nothing waits for consent")
			}
			realhost.Named(t, name).In(t, p.Project).Approve()
			wantLines(t, findingLines(examine(t, p), "installed", "subfolder"))
		})
	}
}
