//go:build !windows

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestInstallingHooksAgainRenewsTheNotice(t *testing.T) {
	t.Parallel()
	p := withPack(t, "ignore", oneResource("skill", "a", "v1"))
	p.applyAndCommit()
	gitOnly := "PATH=" + strings.TrimSpace(p.git("--exec-path"))
	isTold := func() bool {
		out := p.mustExec("env", gitOnly, "git", "commit", "--allow-empty", "-m", "next")
		return strings.Contains(out, "dotpack is not on PATH")
	}
	for range 2 {
		p.withHooks()
		same(t, []bool{isTold(), isTold()}, []bool{true, false})
	}
	p.Must(0, "git-hooks", "uninstall")
	if _, err := os.Stat(filepath.Join(p.Dir, ".git", "dotpack-missing")); !os.IsNotExist(err) {
		t.Errorf("uninstalling left the note that the user was told: %v", err)
	}
}
