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
func (r project) followFix(message string) {
	r.t.Helper()
	same(r.t, r.Exec("sh", "-c", regexp.MustCompile("`(.*?)`").FindStringSubmatch(message)[1]+" >/dev/null"),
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
			r := withPack(t, "commit", oneResource("skill", "a", "v1"))
			r.applyAndCommit()
			r.git("checkout", "-qb", "stranger")
			r.write(tree{".dotpack/" + name: "{}\n"}, oneResource("skill", "a", "v2"))
			r.git("add", "-f", "pack", ".dotpack/"+name)
			r.git("commit", "-qm", "theirs")
			r.git("checkout", "-q", "main")
			must(t, os.RemoveAll(filepath.Join(r.Dir, journal)))
			for range 3 { // until all that can be cached is
				r.Must(0, "check")
			}
			r.git("checkout", "-q", "stranger")
			if strings.HasPrefix(name, "LOCAL") { // as on a disk that ignores case
				r.write(tree{journal + "/run.json": "{}\n"})
			}
			before, local := r.tree(), r.at(localFolder).tree()
			for _, command := range []string{"check", "plan", "apply", "revert", "history", "destroy", "list"} {
				contains(t, r.Must(1, command).Stderr, ".dotpack/"+name+": "+notObeyed)
			}
			contains(t, r.Must(0, "git-hooks", "run", "post-merge").Stderr, notObeyed)
			contains(t, r.Must(1, "git-hooks", "run", "pre-commit", "--fix").Stderr, notObeyed)
			withoutGit := r.at(".")
			withoutGit.Env = []string{"PATH="}
			message := withoutGit.Must(1, "apply").Stderr
			same(t, r.tree(), before)
			same(t, r.at(localFolder).tree(), local)

			r.followFix(message)
			same(t, r.has(".dotpack/"+name), false)
			must(t, os.RemoveAll(filepath.Join(r.Dir, journal)))
			withoutGit.Must(0, "apply")
		})
	}
}

func TestAHistoryThatCameThroughGitIsPassedOver(t *testing.T) {
	t.Parallel()
	r := withPack(t, "commit", oneResource("skill", "a", "v1"))
	r.applyAndCommit()
	r.Must(0, "check")
	r.git("add", "--all", "--force")
	r.commit()
	clone := r.clone("clone")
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
		return func(r project) {
			other := r.at("../other")
			other.write(claims(dir))
			other.git("init", "-q")
			other.commit()
			r.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", other.Dir, at)
		}
	}
	for name, arrange := range map[string]func(project){
		"link":            func(r project) { r.write(claims("kept"), tree{localFolder + "@": "../kept"}) },
		"dangling link":   func(r project) { r.write(tree{localFolder + "@": "../../nowhere"}) },
		"link above":      func(r project) { r.write(claims("kept/local"), tree{".dotpack@": "kept"}) },
		"submodule":       submodule(localFolder, "."),
		"submodule above": submodule(".dotpack", "local"),
	} {
		for _, scope := range []string{"project", "user"} {
			t.Run(name+"/"+scope, func(t *testing.T) {
				t.Parallel()
				r := withPack(t, "commit", tree{"dotpack.cue": `hosts: ["codex"]`})
				if scope == "user" {
					r.Env = []string{"AGENTS_HOME=" + r.Dir}
				}
				r.Must(0, "plan", "--scope", scope)
				arrange(r)
				r.commit()
				contains(t, r.Must(1, "plan", "--scope", scope).Stderr, notObeyed)
			})
		}
	}
}

func TestACommitThatWouldTrackTheLocalFolderIsStopped(t *testing.T) {
	t.Parallel()
	r := withPack(t, "commit", oneResource("skill", "a", "v1"))
	r.applyAndCommit()
	for range 3 {
		r.Must(0, "git-hooks", "run", "pre-commit")
	}
	r.git("add", "-f", localFolder+"/history")
	contains(t, r.Must(1, "git-hooks", "run", "pre-commit").Stderr, notObeyed)
}

// Formatters go by a file's ending, and without one by its #! line.
func TestNoFormatterRewritesAFileOfTheLocalFolder(t *testing.T) {
	t.Parallel()
	const script = "#!/usr/bin/env node\nlet   a\n"
	r := withPack(t, "ignore", oneResource("skill", "a", "v1"), tree{
		"pack/setup*": "#!/bin/sh\n", installedSkill("a"): script,
	})
	r.Must(0, "apply", "--force", "--yes")
	r.Must(0, "check")
	files := 0
	must(t, fs.WalkDir(os.DirFS(filepath.Join(r.Dir, localFolder)), ".",
		func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			files++
			ending, content := filepath.Ext(name), r.read(localFolder+"/"+name)
			isFormatted := content == "{ \"version\": 2 }\n" // the mark for the first release
			if ending == ".json" && !isFormatted || ending == "" && strings.HasPrefix(content, "#!") {
				t.Errorf("a formatter would rewrite %s", name)
			}
			return nil
		}))
	same(t, files > 5, true)
	r.Must(0, "destroy")
	same(t, r.tree()[installedSkill("a")], script)
}
