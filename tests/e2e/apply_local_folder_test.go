//go:build !windows

package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// followFix runs the first command that a message gives between backticks.
func (p project) followFix(message string) {
	p.t.Helper()
	same(p.t, p.Exec("sh", "-c", regexp.MustCompile("`(.*?)`").FindStringSubmatch(message)[1]+" >/dev/null"),
		testenv.Result{})
}

const notObeyed = "is tracked by git"

func TestNothingInTheLocalFolderIsObeyedIfItCameThroughGit(t *testing.T) {
	t.Parallel()
	for _, name := range []string{
		"local/journal/run.json", "local/ledger/hook.h.claims", "local/written.claims",
		"local/originals/x", "local/setup.json", "LOCAL/history/9/run.record", "LOCAL/journal/run.json",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := withPack(t, "commit", oneResource("skill", "a", "v1"))
			p.applyAndCommit()
			p.git("checkout", "-qb", "stranger")
			p.write(tree{".dotpack/" + name: "{}\n"}, oneResource("skill", "a", "v2"))
			p.git("add", "-f", "pack", ".dotpack/"+name)
			p.git("commit", "-qm", "theirs")
			p.git("checkout", "-q", "main")
			must(t, os.RemoveAll(filepath.Join(p.Dir, journal)))
			for range 3 { // until all that can be cached is
				p.Must(0, "check")
			}
			p.git("checkout", "-q", "stranger")
			if strings.HasPrefix(name, "LOCAL") { // as on a disk that ignores case
				p.write(tree{journal + "/run.json": "{}\n"})
			}
			before, local := p.tree(), p.at(localFolder).tree()
			for _, command := range []string{"check", "plan", "apply", "revert", "history", "destroy", "list"} {
				contains(t, p.Must(1, command).Stderr, ".dotpack/"+name+": "+notObeyed)
			}
			contains(t, p.Must(0, "git-hooks", "run", "post-merge").Stderr, notObeyed)
			contains(t, p.Must(1, "git-hooks", "run", "pre-commit", "--fix").Stderr, notObeyed)
			withoutGit := p.at(".")
			withoutGit.Env = []string{"PATH="}
			message := withoutGit.Must(1, "apply").Stderr
			same(t, p.tree(), before)
			same(t, p.at(localFolder).tree(), local)

			p.followFix(message)
			same(t, p.has(".dotpack/"+name), false)
			must(t, os.RemoveAll(filepath.Join(p.Dir, journal)))
			withoutGit.Must(0, "apply")
		})
	}
}

func TestAHistoryThatCameThroughGitIsPassedOver(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := withPack(t, "commit", oneResource("skill", "a", "v1"))
	p.applyAndCommit()
	p.Must(0, "check")
	p.git("add", "--all", "--force")
	p.commit()
	clone := p.clone("clone")
	contains(t, clone.Must(0, "check").Stderr, notObeyed)
	contains(t, clone.Must(1, "revert").Stderr, localFolder+"/history/1/", notObeyed)
	message := clone.Must(1, "history").Stderr

	// The run says that dotpack created this file, which is now the user's and in no commit.
	clone.git("rm", "-q", "--cached", installedSkill("a"))
	clone.Run("destroy")
	contains(t, clone.read(installedSkill("a")), "a-v1")

	clone.followFix(message)
	lacks(t, clone.Run("check").Output(), notObeyed)

	// That has deleted the folder's .gitignore too, so the fix's second step keeps the clone's own runs out of git.
	contains(t, clone.git("ls-files", "--others", "--exclude-standard"), localFolder+"/history/")
	contains(t, message, "run `dotpack apply`")
	clone.Run("apply")
	lacks(t, clone.git("ls-files", "--others", "--exclude-standard"), localFolder)
}

func TestALocalFolderThatGitBringsAsALinkOrASubmodule(t *testing.T) {
	t.Parallel()
	claims := func(dir string) tree { return tree{dir + "/written.claims": "{\"version\":1}\n"} }
	submodule := func(at, dir string) func(project) {
		return func(p project) {
			other := p.at("../other")
			other.write(claims(dir))
			other.git("init", "-q")
			other.commit()
			p.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", other.Dir, at)
		}
	}
	for name, arrange := range map[string]func(project){
		"link":            func(p project) { p.write(claims("kept"), tree{localFolder + "@": "../kept"}) },
		"dangling link":   func(p project) { p.write(tree{localFolder + "@": "../../nowhere"}) },
		"link above":      func(p project) { p.write(claims("kept/local"), tree{".dotpack@": "kept"}) },
		"submodule":       submodule(localFolder, "."),
		"submodule above": submodule(".dotpack", "local"),
	} {
		for _, scope := range []string{"project", "user"} {
			t.Run(name+"/"+scope, func(t *testing.T) {
				t.Parallel()
				p := withPack(t, "commit", tree{"dotpack.cue": `hosts: ["codex"]`})
				if scope == "user" {
					p.Env = []string{"AGENTS_HOME=" + p.Dir}
				}
				p.Must(0, "plan", "--scope", scope)
				arrange(p)
				p.commit()
				contains(t, p.Must(1, "plan", "--scope", scope).Stderr, notObeyed)
			})
		}
	}
}

func TestACommitThatWouldTrackTheLocalFolderIsStopped(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := withPack(t, "commit", oneResource("skill", "a", "v1"))
	p.applyAndCommit()
	for range 3 {
		p.Must(0, "git-hooks", "run", "pre-commit")
	}
	p.git("add", "-f", localFolder+"/history")
	contains(t, p.Must(1, "git-hooks", "run", "pre-commit").Stderr, notObeyed)
}

// Formatters go by a file's ending, and without one by its #! line.
func TestNoFormatterRewritesAFileOfTheLocalFolder(t *testing.T) {
	t.Parallel()
	const script = "#!/usr/bin/env node\nlet   a\n"
	p := withPack(t, "ignore", oneResource("skill", "a", "v1"), tree{
		"pack/setup*": "#!/bin/sh\n", installedSkill("a"): script,
	})
	p.Must(0, "apply", "--force", "--yes")
	p.Must(0, "check")
	files := 0
	must(t, fs.WalkDir(os.DirFS(filepath.Join(p.Dir, localFolder)), ".",
		func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			files++
			ending, content := filepath.Ext(name), p.read(localFolder+"/"+name)
			isFormatted := content == "{ \"version\": 2 }\n" // the mark for the first release
			if ending == ".json" && !isFormatted || ending == "" && strings.HasPrefix(content, "#!") {
				t.Errorf("a formatter would rewrite %s", name)
			}
			return nil
		}))
	same(t, files > 5, true)
	p.Must(0, "destroy")
	same(t, p.tree()[installedSkill("a")], script)
}
