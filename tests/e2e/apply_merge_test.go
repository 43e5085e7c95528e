package e2e

import (
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestSettlingAMergeKeepsEachFilesEnding(t *testing.T) {
	t.Parallel()
	own := tree{
		".mcp.json":          "{\"a\":1}\n",
		".codex/config.toml": "# mine\na = 1\n",
		"AGENTS.md":          "# Mine\n\nText\n",
		".gitignore":         "a\nb\n",
	}
	windows := func(content string) string { return "\ufeff" + strings.ReplaceAll(content, "\n", "\r\n") }
	for name, c := range map[string]struct {
		save      func(string) string
		style     string
		committed bool // with its markers
	}{
		"a final newline":  {func(s string) string { return s }, "diff3", false},
		"no final newline": {strings.TrimSpace, "merge", false},
		"none, committed":  {strings.TrimSpace, "diff3", true},
		"CRLF and a BOM":   {windows, "merge", false},
		"CRLF and none":    {func(s string) string { return strings.TrimSpace(windows(s)) }, "diff3", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			before := tree{"dotpack.cue": `hosts: ["claude-code", "codex"], output: "ignore", overlays: pack: source: "./pack"`}
			for name, content := range own {
				before[name] = c.save(content)
			}
			p := newProject(t, before)
			commit := func() {
				p.commit()
			}
			commit()
			p.git("tag", "start")
			for _, branch := range []string{"x", "y"} {
				p.git("checkout", "--quiet", "-b", branch, "start")
				p.write(tree{
					"pack/mcp-servers/" + branch + ".mcp.json": `{"` + branch + `": {"command": "` + branch + `"}}`,
					"pack/memory/" + branch + ".md":            branch + "\n",
					"pack/skills/" + branch + "/SKILL.md":      "---\nname: " + branch + "\ndescription: A skill.\n---\nText\n",
				})
				p.Must(0, "apply")
				commit()
			}
			p.Exec("git", "-c", "merge.conflictStyle="+c.style, "merge", "x")
			for name := range own {
				contains(t, p.read(name), "<<<<<<<")
			}
			if c.committed {
				commit()
			}
			p.Must(0, "apply")
			p.Must(0, "destroy")
			same(t, p.tree(".git", ".dotpack", "pack"), before)
		})
	}
}

// diverge publishes one change on the branch "topic" and another on main, where it ends.
func (r project) diverge(topic, main func()) {
	r.t.Helper()
	r.git("switch", "-qc", "topic")
	topic()
	r.applyAndCommit()
	r.git("switch", "-q", "main")
	r.Must(0, "apply")
	main()
	r.applyAndCommit()
}

func (r project) unmerged() string { return r.git("diff", "--name-only", "--diff-filter=U") }

// applyResolves requires that apply installs each mark, such as "a-v2", but none that starts with "!",
// and that destroy then leaves only the user's own files.
func (r project) applyResolves(own tree, marks ...string) {
	r.t.Helper()
	r.Must(0, "apply")
	r.Must(0, "check")
	installed := r.tree("pack")
	for _, mark := range append(marks, "!<<<<<<<", "!=======") {
		text, unwanted := strings.CutPrefix(mark, "!")
		if files := holding(installed, text); unwanted == (len(files) > 0) {
			r.t.Fatalf("want %q, and it is in %q", mark, files)
		}
	}
	r.git("add", "-A")
	r.Must(0, "check", "--staged")
	r.Must(0, "destroy")
	same(r.t, r.tree("pack", "dotpack.cue", ".dotpack"), own)
}

// joins are the ways to bring the two branches together. Each stops at the conflicts, if there are any.
var joins = map[string]func(r project){
	"merge":  func(r project) { r.Exec("git", "merge", "topic") },
	"diff3":  func(r project) { r.Exec("git", "-c", "merge.conflictStyle=diff3", "merge", "topic") },
	"rebase": func(r project) { r.Exec("git", "rebase", "topic") },
	"pick":   func(r project) { r.Exec("git", "cherry-pick", "topic") },
	"squash": func(r project) { r.Exec("git", "merge", "--squash", "topic") },
	"stash": func(r project) {
		r.git("reset", "-q", "--soft", "HEAD^")
		r.git("stash", "-q")
		r.git("merge", "-q", "topic")
		r.Exec("git", "stash", "pop")
	},
	"committed": func(r project) {
		r.Exec("git", "merge", "topic")
		r.commit()
		r.commit()
	},
}

func TestBranchesWithDifferentResourcesMerge(t *testing.T) {
	testenv.Unix(t)
	testenv.Slow(t)
	eachOutput(t, func(t *testing.T, output string) {
		for name, join := range joins {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				r := withPack(t, output, ownFiles(), everyKind("v1", "a", "b", "c", "d"))
				r.applyAndCommit()
				r.diverge(func() {
					r.removeFiles(everyKind("v1", "c"))
					r.write(everyKind("v2", "a", "e"))
				}, func() {
					r.removeFiles(everyKind("v1", "d"))
					r.write(everyKind("v2", "b", "f"))
				})
				join(r)
				for path, content := range r.tree() {
					if strings.HasPrefix(path, ".dotpack/") || strings.HasPrefix(path, "pack/") {
						lacks(t, content, "<<<<<<<")
					}
				}
				lacks(t, r.unmerged(), ".dotpack")
				for _, path := range []string{"AGENTS.md", ".mcp.json", ".codex/config.toml", ".claude/settings.json"} {
					contains(t, r.read(path), "<<<<<<<")
				}
				contains(t, r.Must(2, "check").Stdout, "merge conflict")
				r.applyResolves(ownFiles(), "a-v2", "b-v2", "e-v2", "f-v2", "!-v1")
			})
		}
	})
}

func TestMergeAndRevertUnderAutocrlf(t *testing.T) {
	testenv.Unix(t)
	eachOutput(t, func(t *testing.T, output string) {
		origin := withPack(t, output, ownFiles(), everyKind("v1", "a", "b"))
		origin.applyAndCommit()
		r := origin.clone("mate", "-c", "core.autocrlf=true")
		r.diverge(func() { r.write(everyKind("v2", "a", "c")) }, func() { r.write(everyKind("v2", "b", "d")) })
		r.gitFails("merge", "topic")
		conflicted := r.tree()
		r.Must(0, "apply")
		r.Must(0, "revert")
		same(t, r.tree(), conflicted)
		own := ownFiles()
		for path, content := range own {
			own[path] = strings.ReplaceAll(content, "\n", "\r\n")
		}
		r.applyResolves(own, "a-v2", "b-v2", "c-v2", "d-v2", "!-v1")
	})
}

func TestKeepingOneSideLeavesNothingBehind(t *testing.T) {
	testenv.Unix(t)
	eachOutput(t, func(t *testing.T, output string) {
		r := withPack(t, output, ownFiles(), everyKind("v1", "a", "b", "c"))
		r.applyAndCommit()
		r.diverge(func() {
			r.removeFiles(everyKind("v1", "c"))
			r.write(everyKind("v2", "a"))
		}, func() { r.write(everyKind("v2", "b", "d")) })
		r.gitFails("merge", "topic")
		r.git(append([]string{"checkout", "--ours", "--"}, strings.Fields(r.unmerged())...)...)
		r.git("add", "-A")
		r.Must(2, "check", "--staged")
		r.applyResolves(ownFiles(), "a-v2", "b-v2", "d-v2", "!-v1")
	})
}

func TestBothBranchesCreateTheFiles(t *testing.T) {
	testenv.Unix(t)
	eachOutput(t, func(t *testing.T, output string) {
		for _, name := range []string{"merge", "diff3", "rebase"} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				r := withPack(t, output)
				r.applyAndCommit()
				r.diverge(func() { r.write(everyKind("v1", "a")) }, func() { r.write(everyKind("v1", "b")) })
				joins[name](r)
				contains(t, r.unmerged(), "AGENTS.md", ".mcp.json")
				lacks(t, r.unmerged(), ".dotpack")
				r.applyResolves(tree{}, "a-v1", "b-v1")
			})
		}
	})
}

func TestOneBranchEmptiesWhatTheOtherAddsTo(t *testing.T) {
	testenv.Unix(t)
	eachOutput(t, func(t *testing.T, output string) {
		for name, own := range map[string]tree{"own files": ownFiles(), "no files": {}} {
			for _, join := range []string{"merge", "rebase"} {
				t.Run(name+"/"+join, func(t *testing.T) {
					t.Parallel()
					r := withPack(t, output, own, everyKind("v1", "a"))
					r.applyAndCommit()
					r.diverge(func() { r.removeFiles(everyKind("v1", "a")) }, func() { r.write(everyKind("v1", "b")) })
					joins[join](r)
					lacks(t, r.unmerged(), ".dotpack")
					r.applyResolves(own, "b-v1", "!a-v1")
				})
			}
		}
	})
}

func TestEditsOfDifferentSkillsMergeCleanly(t *testing.T) {
	testenv.Unix(t)
	eachOutput(t, func(t *testing.T, output string) {
		r := withPack(t, output, everyKind("v1", "alpha", "omega"))
		r.withHooks().commit()
		r.diverge(func() { r.write(oneResource("skill", "alpha", "v2")) },
			func() { r.write(oneResource("skill", "omega", "v2")) })
		r.git("merge", "topic")
		r.wantSettled()
		same(t, r.git("log", "-1", "--format=", "--name-only", "topic", "--", ".dotpack"),
			".dotpack/ledger/skill.alpha.claims\n")
	})
}

func TestPostCommitReconcilesAfterAConflictedMerge(t *testing.T) {
	t.Parallel()
	testenv.Unix(t)
	r := withPack(t, "ignore", oneResource("skill", "a", "v1"))
	r.withHooks().commit()
	r.diverge(func() { r.write(oneResource("skill", "a", "v2"), tree{"notes": "1"}) }, func() {
		r.write(tree{"notes": "2"})
	})
	r.gitFails("merge", "topic")
	contains(t, r.commit(), "ignored files updated")
	r.wantSettled()
}

func TestSameResourceChangedOnBothSides(t *testing.T) {
	testenv.Unix(t)
	eachOutput(t, func(t *testing.T, output string) {
		r := withPack(t, output, ownFiles(), everyKind("v1", "a"))
		r.applyAndCommit()
		r.diverge(func() { r.write(everyKind("v2", "a")) }, func() { r.write(everyKind("v3", "a")) })
		r.gitFails("merge", "topic")
		contains(t, r.unmerged(), ".dotpack/ledger/skill.a.claims")
		before := r.tree()
		contains(t, r.Must(1, "apply").Stderr, "pack/")
		same(t, r.tree(), before)

		r.write(everyKind("v4", "a"))
		contains(t, r.Must(2, "check").Stdout, "merge conflict")
		r.applyResolves(ownFiles(), "a-v4", "!a-v2", "!a-v3")
	})
}

func TestPinsSurviveAMerge(t *testing.T) {
	t.Parallel()
	testenv.Unix(t)
	r := withPack(t, "commit")
	shared, left, right := r.remote("shared"), r.remote("left"), r.remote("right")
	advance := func(remote project, name, version string) {
		remote.write(oneResource("skill", name, version))
		remote.commit()
	}
	branch := func(added, version string) func() {
		return func() {
			advance(shared, "shared", version)
			r.write(tree{"dotpack.cue": packDeclaration("commit", shared.declared("shared"), added)})
			r.Must(0, "update", "shared")
		}
	}
	r.applyAndCommit(tree{"dotpack.cue": packDeclaration("commit", shared.declared("shared"))})
	r.diverge(branch(left.declared("left"), "v2"), branch(right.declared("right"), "v3"))
	advance(shared, "shared", "v9")
	advance(left, "left", "v9")
	advance(right, "right", "v9")
	r.gitFails("merge", "topic")
	contains(t, r.unmerged(), "overlay.shared.pin")
	contains(t, r.Must(1, "apply").Stderr, "dotpack.cue")

	r.write(tree{
		"dotpack.cue": packDeclaration("commit", shared.declared("shared"), left.declared("left"), right.declared("right")),
	})
	contains(t, r.Must(2, "check").Stdout, "merge conflict", "overlay.shared.pin")
	r.applyResolves(tree{}, "left-v1", "right-v1", "shared-v3", "!-v9")
}

func TestConflictInOwnContentStopsApply(t *testing.T) {
	t.Parallel()
	testenv.Unix(t)
	for path, word := range map[string]string{
		"AGENTS.md":             "own words",
		".mcp.json":             "own-server",
		".codex/config.toml":    "own comment",
		".claude/settings.json": "own-model",
		".gitignore":            "log",
	} {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			r := withPack(t, "ignore", ownFiles(), everyKind("v1", "a"))
			r.applyAndCommit()
			side := func(name string) func() {
				return func() {
					r.edit(path, word, word+"-"+name)
					r.write(everyKind("v1", name))
				}
			}
			r.diverge(side("left"), side("right"))
			r.gitFails("merge", "topic")
			before := r.tree()
			contains(t, r.Must(1, "apply", "--force").Stderr, path+":", "does not own")
			same(t, r.tree(), before)
		})
	}
}

func TestLedgerIsTheSameInEveryClone(t *testing.T) {
	testenv.Unix(t)
	eachOutput(t, func(t *testing.T, output string) {
		r := withPack(t, output, ownFiles(), everyKind("v1", "a"))
		r.commit()
		other := r.clone("another name")
		r.Must(0, "apply")
		other.Must(0, "apply")
		same(t, other.tree(), r.tree())
		contains(t, r.read(".dotpack/ledger/skill.a.claims"), `"path":"`+installedSkill("a"))
	})
}
