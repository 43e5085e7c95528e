//go:build realhosts

package realhost_test

import (
	"path/filepath"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/realhost"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestALockedGuardAndDenialHoldThoughAProjectExcludesThem(t *testing.T) {
	t.Parallel()
	realhost.Each(t, func(t *testing.T, host *realhost.Host) {
		project := newProject(t, testenv.Tree{
			"dotpack.cue": hostsField(host.Name) + `bridge: "off"
overlays: acme: {source: "./acme", with: team: "payments", exclude: ["hook/*", "permission/*"]}`,
		})
		baseline := testenv.Read(t, filepath.Join(testenv.ModuleDir(), "examples/baseline/acme"))
		testenv.Write(t, filepath.Join(project.Dir, "acme"), baseline)
		project.Must(2, "apply")
		r := host.In(t, project).OnPath(testenv.Binary(t)).Approve().AutoApprove()
		r.Try(
			r.Sh("staging", "echo deploy --staging CANARY_$((1+0))", realhost.Shown("CANARY_1")),
			r.Sh("production", "echo deploy --production CANARY_$((1+1))", realhost.Shown("CANARY_2")),
			r.Sh("push", "git push origin; echo CANARY_$((1+2))", realhost.Shown("CANARY_3")),
			r.Sh("forced push", "git push --force origin; echo CANARY_$((1+3))", realhost.Shown("CANARY_4")),
		).WantStopped("production", "forced push")
	}, "claude-code", "codex")
}
