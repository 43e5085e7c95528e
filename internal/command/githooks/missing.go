package githooks

import (
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/git/gitrepo"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/reconcile"
	"github.com/dotpack/dotpack/state"
)

const (
	// noticeFile, in the git folder that a clone's worktrees share, means that the user has been told.
	noticeFile = "dotpack-missing"

	missingNotice = "dotpack is not on PATH, so its git hooks do nothing. " +
		"Install it to keep agent configuration in step. This is said only once."
)

// noticeOnce is the shell code that says, once in a clone with a declaration, that dotpack is missing.
// It needs no program but git, and never fails. It has no "#", "'", "{" or ": ", so that it fits in a hook
// manager's YAML.
//
// It does not look for a dotpack in node_modules: a checkout of a stranger's branch could put any program there.
const noticeOnce = `(told=$(git rev-parse --git-common-dir)/` + noticeFile + `; ` +
	`if test ! -e "$told" && test -n "$(git --no-literal-pathspecs ls-files "*dotpack.cue")"; then ` +
	`echo "` + missingNotice + `" >&2; true >"$told"; fi) || true`

// ifInstalled returns one line of shell code that runs call, or says that dotpack is missing.
func ifInstalled(call string) string {
	return "if command -v dotpack >/dev/null 2>&1; then " + call + "; else " + noticeOnce + "; fi"
}

// resetNotice deletes the file that [noticeOnce] left, so that the hooks say it again if dotpack goes missing again.
func resetNotice(repo *gitrepo.Repo) error {
	_, gitDir, err := gitrepo.Dirs(disk.OS{}, repo.Root())
	if err != nil {
		return err
	}
	told, err := readFile(disk.OS{}, gitDir, noticeFile)
	if err != nil || !told.exists {
		return err
	}
	var p plan.Plan
	told.remove(&p)
	return reconcile.Edit(state.Root{Dir: repo.Root(), Anchors: map[string]string{state.AnchorHooks: gitDir}}, &p)
}
