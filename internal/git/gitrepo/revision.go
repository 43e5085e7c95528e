package gitrepo

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/shell"
)

// Revision returns the id of the commit that a ref names. "main..." names where HEAD left main.
func (r *Repo) Revision(ref string) (string, error) {
	name, isMergeBase := strings.CutSuffix(strings.Replace(ref, "...HEAD", "...", 1), "...")
	if name == "" || strings.HasPrefix(name, "-") || strings.HasPrefix(name, "^") || strings.Contains(name, "..") {
		return "", diag.Problem{
			Message: fmt.Sprintf("%q does not name one commit", ref),
			Mend:    "give a branch, a tag or a commit; main... means the commit at which this branch left main",
		}
	}
	// Any later failure is then about the ref, and not about the repository.
	if _, err := r.output(r.command("rev-parse", "--git-dir"), nil); err != nil {
		return "", err
	}
	id := r.answer("rev-parse", "--verify", "--quiet", name+"^{commit}")
	if id == "" {
		return "", r.lacksCommit(name)
	}
	if !isMergeBase {
		return id, nil
	}
	if base := r.answer("merge-base", id, "HEAD"); base != "" {
		return base, nil
	}
	problem := diag.Problem{Message: name + " and HEAD have no commit in common", Mend: "drop the three dots"}
	if r.isShallow() {
		problem.Message += " in this shallow clone"
		problem.Mend = "run `git fetch --unshallow`, or check out with the whole history"
	}
	return "", problem
}

// answer returns the one line that git prints, or "" if it fails.
func (r *Repo) answer(args ...string) string {
	out, _ := r.output(r.command(args...), nil)
	return strings.TrimSpace(out)
}

func (r *Repo) isShallow() bool { return exists(filepath.Join(r.commonDir, "shallow")) }

func (r *Repo) lacksCommit(name string) error {
	problem := diag.Problem{
		Message: fmt.Sprintf("this repository has no commit %q", name),
		Mend:    "check the name, or run `git fetch`",
	}
	switch {
	case name == "HEAD":
		problem.Message, problem.Mend = "this branch has no commit yet", "commit first; `dotpack plan` needs none"
	case r.isShallow() && strings.ContainsAny(name, "~^"):
		problem.Message += ", and is a shallow clone"
		problem.Mend = "run `git fetch --unshallow`, or check out with more history"
	case r.isShallow():
		problem.Message += ", and is a shallow clone"
		remote := cmp.Or(strings.TrimPrefix(name, "origin/"), name)
		problem.Mend = "run `git fetch --depth=1 origin " + shell.Word(remote) + "`, and name FETCH_HEAD in its place"
	}
	return problem
}
