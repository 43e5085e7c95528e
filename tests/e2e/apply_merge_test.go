package e2e

import (
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestSettlingAMergeKeepsEachFilesEnding(t *testing.T) {
	testenv.Slow(t)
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
func (p project) diverge(topic, main func()) {
	p.t.Helper()
	p.git("switch", "-qc", "topic")
	topic()
	p.applyAndCommit()
	p.git("switch", "-q", "main")
	p.Must(0, "apply")
	main()
	p.applyAndCommit()
}

func (p project) unmerged() string { return p.git("diff", "--name-only", "--diff-filter=U") }

// applyResolves requires that apply installs each mark, such as "a-v2", but none that starts with "!",
// and that destroy then leaves only the user's own files.
func (p project) applyResolves(own tree, marks ...string) {
	p.t.Helper()
	p.Must(0, "apply")
	p.Must(0, "check")
	installed := p.tree("pack")
	for _, mark := range append(marks, "!<<<<<<<", "!=======") {
		text, unwanted := strings.CutPrefix(mark, "!")
		if files := holding(installed, text); unwanted == (len(files) > 0) {
			p.t.Fatalf("want %q, and it is in %q", mark, files)
		}
	}
	p.git("add", "-A")
	p.Must(0, "check", "--staged")
	p.Must(0, "destroy")
	same(p.t, p.tree("pack", "dotpack.cue", ".dotpack"), own)
}

// joins are the ways to bring the two branches together. Each stops at the conflicts, if there are any.
var joins = map[string]func(p project){
	"merge":  func(p project) { p.Exec("git", "merge", "topic") },
	"diff3":  func(p project) { p.Exec("git", "-c", "merge.conflictStyle=diff3", "merge", "topic") },
	"rebase": func(p project) { p.Exec("git", "rebase", "topic") },
	"pick":   func(p project) { p.Exec("git", "cherry-pick", "topic") },
	"squash": func(p project) { p.Exec("git", "merge", "--squash", "topic") },
	"stash": func(p project) {
		p.git("reset", "-q", "--soft", "HEAD^")
		p.git("stash", "-q")
		p.git("merge", "-q", "topic")
		p.Exec("git", "stash", "pop")
	},
	"committed": func(p project) {
		p.Exec("git", "merge", "topic")
		p.commit()
		p.commit()
	},
}

func TestBranchesWithDifferentResourcesMerge(t *testing.T) {
	testenv.Unix(t)
	testenv.Slow(t)
	eachOutput(t, func(t *testing.T, output string) {
		for name, join := range joins {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				p := withPack(t, output, ownFiles(), everyKind("v1", "a", "b", "c", "d"))
				p.applyAndCommit()
				p.diverge(func() {
					p.removeFiles(everyKind("v1", "c"))
					p.write(everyKind("v2", "a", "e"))
				}, func() {
					p.removeFiles(everyKind("v1", "d"))
					p.write(everyKind("v2", "b", "f"))
				})
				join(p)
				for path, content := range p.tree() {
					if strings.HasPrefix(path, ".dotpack/") || strings.HasPrefix(path, "pack/") {
						lacks(t, content, "<<<<<<<")
					}
				}
				lacks(t, p.unmerged(), ".dotpack")
				for _, path := range []string{"AGENTS.md", ".mcp.json", ".codex/config.toml", ".claude/settings.json"} {
					contains(t, p.read(path), "<<<<<<<")
				}
				contains(t, p.Must(2, "check").Stdout, "merge conflict")
				p.applyResolves(ownFiles(), "a-v2", "b-v2", "e-v2", "f-v2", "!-v1")
			})
		}
	})
}

func TestMergeAndRevertUnderAutocrlf(t *testing.T) {
	testenv.Slow(t)
	testenv.Unix(t)
	eachOutput(t, func(t *testing.T, output string) {
		origin := withPack(t, output, ownFiles(), everyKind("v1", "a", "b"))
		origin.applyAndCommit()
		p := origin.clone("mate", "-c", "core.autocrlf=true")
		p.diverge(func() { p.write(everyKind("v2", "a", "c")) }, func() { p.write(everyKind("v2", "b", "d")) })
		p.gitFails("merge", "topic")
		conflicted := p.tree()
		p.Must(0, "apply")
		p.Must(0, "revert")
		same(t, p.tree(), conflicted)
		own := ownFiles()
		for path, content := range own {
			own[path] = strings.ReplaceAll(content, "\n", "\r\n")
		}
		p.applyResolves(own, "a-v2", "b-v2", "c-v2", "d-v2", "!-v1")
	})
}

func TestKeepingOneSideLeavesNothingBehind(t *testing.T) {
	testenv.Slow(t)
	testenv.Unix(t)
	eachOutput(t, func(t *testing.T, output string) {
		p := withPack(t, output, ownFiles(), everyKind("v1", "a", "b", "c"))
		p.applyAndCommit()
		p.diverge(func() {
			p.removeFiles(everyKind("v1", "c"))
			p.write(everyKind("v2", "a"))
		}, func() { p.write(everyKind("v2", "b", "d")) })
		p.gitFails("merge", "topic")
		p.git(append([]string{"checkout", "--ours", "--"}, strings.Fields(p.unmerged())...)...)
		p.git("add", "-A")
		p.Must(2, "check", "--staged")
		p.applyResolves(ownFiles(), "a-v2", "b-v2", "d-v2", "!-v1")
	})
}

func TestBothBranchesCreateTheFiles(t *testing.T) {
	testenv.Unix(t)
	eachOutput(t, func(t *testing.T, output string) {
		for _, name := range []string{"merge", "diff3", "rebase"} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				p := withPack(t, output)
				p.applyAndCommit()
				p.diverge(func() { p.write(everyKind("v1", "a")) }, func() { p.write(everyKind("v1", "b")) })
				joins[name](p)
				contains(t, p.unmerged(), "AGENTS.md", ".mcp.json")
				lacks(t, p.unmerged(), ".dotpack")
				p.applyResolves(tree{}, "a-v1", "b-v1")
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
					p := withPack(t, output, own, everyKind("v1", "a"))
					p.applyAndCommit()
					p.diverge(func() { p.removeFiles(everyKind("v1", "a")) }, func() { p.write(everyKind("v1", "b")) })
					joins[join](p)
					lacks(t, p.unmerged(), ".dotpack")
					p.applyResolves(own, "b-v1", "!a-v1")
				})
			}
		}
	})
}

func TestEditsOfDifferentSkillsMergeCleanly(t *testing.T) {
	testenv.Slow(t)
	testenv.Unix(t)
	eachOutput(t, func(t *testing.T, output string) {
		p := withPack(t, output, everyKind("v1", "alpha", "omega"))
		p.withHooks().commit()
		p.diverge(func() { p.write(oneResource("skill", "alpha", "v2")) },
			func() { p.write(oneResource("skill", "omega", "v2")) })
		p.git("merge", "topic")
		p.wantSettled()
		same(t, p.git("log", "-1", "--format=", "--name-only", "topic", "--", ".dotpack"),
			".dotpack/ledger/skill.alpha.claims\n")
	})
}

func TestPostCommitReconcilesAfterAConflictedMerge(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	testenv.Unix(t)
	p := withPack(t, "ignore", oneResource("skill", "a", "v1"))
	p.withHooks().commit()
	p.diverge(func() { p.write(oneResource("skill", "a", "v2"), tree{"notes": "1"}) }, func() {
		p.write(tree{"notes": "2"})
	})
	p.gitFails("merge", "topic")
	contains(t, p.commit(), "ignored files updated")
	p.wantSettled()
}

func TestSameResourceChangedOnBothSides(t *testing.T) {
	testenv.Slow(t)
	testenv.Unix(t)
	eachOutput(t, func(t *testing.T, output string) {
		p := withPack(t, output, ownFiles(), everyKind("v1", "a"))
		p.applyAndCommit()
		p.diverge(func() { p.write(everyKind("v2", "a")) }, func() { p.write(everyKind("v3", "a")) })
		p.gitFails("merge", "topic")
		contains(t, p.unmerged(), ".dotpack/ledger/skill.a.claims")
		before := p.tree()
		contains(t, p.Must(1, "apply").Stderr, "pack/")
		same(t, p.tree(), before)

		p.write(everyKind("v4", "a"))
		contains(t, p.Must(2, "check").Stdout, "merge conflict")
		p.applyResolves(ownFiles(), "a-v4", "!a-v2", "!a-v3")
	})
}

func TestPinsSurviveAMerge(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	testenv.Unix(t)
	p := withPack(t, "commit")
	shared, left, right := p.remote("shared"), p.remote("left"), p.remote("right")
	advance := func(remote project, name, version string) {
		remote.write(oneResource("skill", name, version))
		remote.commit()
	}
	branch := func(added, version string) func() {
		return func() {
			advance(shared, "shared", version)
			p.write(tree{"dotpack.cue": packDeclaration("commit", shared.declared("shared"), added)})
			p.Must(0, "update", "shared")
		}
	}
	p.applyAndCommit(tree{"dotpack.cue": packDeclaration("commit", shared.declared("shared"))})
	p.diverge(branch(left.declared("left"), "v2"), branch(right.declared("right"), "v3"))
	advance(shared, "shared", "v9")
	advance(left, "left", "v9")
	advance(right, "right", "v9")
	p.gitFails("merge", "topic")
	contains(t, p.unmerged(), "overlay.shared.pin")
	contains(t, p.Must(1, "apply").Stderr, "dotpack.cue")

	p.write(tree{
		"dotpack.cue": packDeclaration("commit", shared.declared("shared"), left.declared("left"), right.declared("right")),
	})
	contains(t, p.Must(2, "check").Stdout, "merge conflict", "overlay.shared.pin")
	p.applyResolves(tree{}, "left-v1", "right-v1", "shared-v3", "!-v9")
}

func TestConflictInOwnContentStopsApply(t *testing.T) {
	testenv.Slow(t)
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
			p := withPack(t, "ignore", ownFiles(), everyKind("v1", "a"))
			p.applyAndCommit()
			side := func(name string) func() {
				return func() {
					p.edit(path, word, word+"-"+name)
					p.write(everyKind("v1", name))
				}
			}
			p.diverge(side("left"), side("right"))
			p.gitFails("merge", "topic")
			before := p.tree()
			contains(t, p.Must(1, "apply", "--force").Stderr, path+":", "does not own")
			same(t, p.tree(), before)
		})
	}
}

func TestLedgerIsTheSameInEveryClone(t *testing.T) {
	testenv.Slow(t)
	testenv.Unix(t)
	eachOutput(t, func(t *testing.T, output string) {
		p := withPack(t, output, ownFiles(), everyKind("v1", "a"))
		p.commit()
		other := p.clone("another name")
		p.Must(0, "apply")
		other.Must(0, "apply")
		same(t, other.tree(), p.tree())
		contains(t, p.read(".dotpack/ledger/skill.a.claims"), `"path":"`+installedSkill("a"))
	})
}
