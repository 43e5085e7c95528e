//go:build !windows

package gitops

import (
	"bufio"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// unfinish leaves the given run as if it had been killed just before it counted.
func (r repo) unfinish(id string) {
	r.must(os.Rename(filepath.Join(r.Dir, localFolder, "history", id), filepath.Join(r.Dir, journal)))
}

func TestAWaitingJournalIsNeverInStep(t *testing.T) {
	r := newRepo(t, "commit", one("skill", "a", "v1"), testenv.Tree{"../policy.cue": "hosts: [...]\n"})
	r.publish()
	commands := []string{
		"check", "check --staged", "check --recursive", "check --policy ../policy.cue", "plan --detailed-exitcode", "plan --detailed-exitcode --diff",
		"check --format json", "check --format github", "check --format markdown", "check --format sarif", "plan --detailed-exitcode --format json",
	}
	for _, command := range commands {
		r.Must(0, strings.Fields(command)...)
	}
	r.unfinish("1")
	for _, command := range commands {
		out := r.Must(2, strings.Fields(command)...).Stdout
		contains(t, out, "run interrupted")
		lacks(t, out, "Everything is in step")
		lacks(t, out, `"inStep": true`)
	}
	lacks(t, r.Must(0, "plan").Stdout, "Everything is in step")
	contains(t, r.Must(1, "plan", "--out", planFile).Stderr, "a run was interrupted")
	r.Must(0, "apply")
	r.Must(0, "check")
}

func TestAnEditAfterAKillDoesNotMakeOurPartTheirs(t *testing.T) {
	eachOutput(t, func(t *testing.T, output string) {
		r := newRepo(t, output, ownFiles(), everyKind("v1", "a"))
		want := r.tree()
		r.Must(0, "apply")
		r.unfinish("1")
		for path, content := range ownFiles() {
			edit := strings.NewReplacer("own-", "later-", "own words", "later words", "*.log", "*.later")
			want[path] = edit.Replace(content)
			r.write(testenv.Tree{path: edit.Replace(r.read(path))})
		}
		r.Must(0, "apply")
		r.Must(0, "destroy")
		same(t, r.tree(".dotpack"), want)
	})
}

func TestAFailedSetupScriptIsSaid(t *testing.T) {
	const failed = "the setup script of overlay main failed"
	r := newRepo(t, "commit", testenv.Tree{"pack/setup*": "#!/bin/sh\ntest -z \"$FAIL\"\n"})
	r.Must(0, "apply")
	for range 3 {
		lacks(t, r.Must(0, "check").Stderr, failed)
	}
	r.Env = []string{"FAIL=1"}
	r.Must(1, "apply", "--yes")
	for _, command := range []string{"check", "check", "plan", "check --format json", "check --format github"} {
		contains(t, said(r.Must(0, strings.Fields(command)...)), failed)
	}
	r.Env = nil
	r.Must(0, "apply", "--yes")
	lacks(t, r.Must(0, "check").Stderr, failed)
}

func TestAHangupIsHandledAsAnInterrupt(t *testing.T) {
	r := newRepo(t, "commit", ownFiles(), everyKind("v1", names(0, 30)...))
	before := r.tree()
	r.applyUntil(journal, func(p *os.Process) {
		for range 3 { // the terminal sends one, and so does each shell
			_ = p.Signal(syscall.SIGHUP) // it may have ended
		}
	})
	same(t, r.has(journal), false)
	if r.Run("check").Code != 0 {
		same(t, r.tree(), before)
	}
}

// startSetup returns an apply whose setup script has started a child, and waits for a line in ../gate.
func startSetup(t *testing.T, launcher string) (repo, *exec.Cmd, io.Reader) {
	r := newRepo(t, "commit", testenv.Tree{"pack/setup*": "#!/bin/sh\n(echo started; read line <\"$GATE\") &\nwait\n"})
	gate := filepath.Join(r.Dir, "../gate")
	r.must(syscall.Mkfifo(gate, 0o600))
	r.Env = []string{"GATE=" + gate}
	cmd := exec.Command(launcher, testenv.Binary(t), "apply", "--yes", "-q")
	out, in, err := os.Pipe()
	r.must(err)
	t.Cleanup(func() { out.Close() })
	cmd.Dir, cmd.Env, cmd.Stdout = r.Dir, r.Environ(), in
	r.must(cmd.Start())
	r.must(in.Close())
	line, _ := bufio.NewReader(out).ReadString('\n')
	same(t, line, "started\n")
	r.must(cmd.Process.Signal(syscall.SIGHUP))
	return r, cmd, out
}

func TestAHangupEndsASetupScriptAndItsChildren(t *testing.T) {
	r, cmd, out := startSetup(t, "env")
	_ = cmd.Wait()
	same(t, cmd.ProcessState.ExitCode(), 1)
	_, err := io.ReadAll(out) // ends only when the child has let go of the pipe
	r.must(err)
	contains(t, r.Must(0, "check").Stderr, "was interrupted when it last ran")
}

func TestNohupOutlivesAHangup(t *testing.T) {
	r, cmd, _ := startSetup(t, "nohup")
	go os.WriteFile(filepath.Join(r.Dir, "../gate"), []byte("go\n"), 0o600) //nolint:errcheck // the script's end shows it
	r.must(cmd.Wait())
	same(t, r.Must(0, "check").Stderr, "")
}

func TestAClosedPipeLeavesNoProjectHalfWritten(t *testing.T) {
	r := newRepo(t, "commit", one("skill", "a", "v1"))
	large := r.at("large")
	large.write(everyKind("v1", names(0, 40)...), testenv.Tree{"dotpack.cue": declaration("commit")})
	out, in, err := os.Pipe()
	r.must(err)
	r.must(out.Close())
	defer in.Close()
	var stderr strings.Builder
	cmd := r.command("apply", "--recursive")
	cmd.Stdout, cmd.Stderr = in, &stderr
	_ = cmd.Run()
	same(t, cmd.ProcessState.ExitCode(), 141)
	same(t, stderr.String(), "")
	same(t, large.has(journal), false)
}

func TestLookingBesideARunSeesItWholeOrNotAtAll(t *testing.T) {
	r := newRepo(t, "commit", everyKind("v1", names(0, 20)...))
	r.Must(0, "apply")
	for _, command := range []string{"plan --diff", "check", "list"} {
		args := strings.Fields(command)
		r.Must(0, "destroy")
		before := r.Run(args...).Stdout
		var beside testenv.Result
		r.applyUntil(journal+"/run.record", func(*os.Process) { beside = r.Run(args...) })
		if beside.Stdout != before && beside != (testenv.Result{}) {
			same(t, beside.Stdout, r.Run(args...).Stdout)
		}
		lacks(t, beside.Stderr, "interrupted")
		lacks(t, beside.Stderr, "error")
	}
}

func TestAPlanIsNotSavedThroughALink(t *testing.T) {
	r := newRepo(t, "commit", one("skill", "a", "v1"), testenv.Tree{
		"../outside/canary": "canary", ".env": "secret", "old.plan": "open to all", "../mine@": "outside",
		"out.plan@": "../outside/canary", "in.plan@": ".env", "new.plan@": "../outside/new", "plans@": "../outside",
	})
	before := r.at("..").tree("project/.git")
	for _, name := range []string{"out.plan", "in.plan", "new.plan", "plans/canary", "plans/deep/new"} {
		contains(t, r.Must(1, "plan", "--out", name).Stderr, "is a link")
	}
	same(t, r.at("..").tree("project/.git"), before)
	for _, name := range []string{"old.plan", "../mine/next.plan"} {
		r.Must(0, "plan", "--out", name)
		same(t, r.mode(name), fs.FileMode(0o600))
	}
}

func TestAPlanThatCouldNotBeReadIsNotSaved(t *testing.T) {
	const asset = "pack/skills/a/model.bin"
	r := newRepo(t, "commit", one("skill", "a", "v1"), testenv.Tree{asset: ""})
	r.must(os.Truncate(filepath.Join(r.Dir, asset), 26<<20))
	contains(t, r.Must(1, "plan", "--out", planFile).Stderr, "limit of 64 MiB")
	same(t, r.has(planFile), false)
	r.must(os.Truncate(filepath.Join(r.Dir, asset), 1<<20))
	r.Must(0, "plan", "--out", planFile)
	r.Must(0, "apply", planFile)
}

func TestARevertRestoresTheModesOfFolders(t *testing.T) {
	r := newRepo(t, "commit", one("skill", "a", "v1"))
	r.Must(0, "apply")
	r.must(os.Chmod(filepath.Join(r.Dir, ".claude"), 0o700))
	inner := r.mode(".claude/skills")
	r.Must(0, "destroy")
	same(t, r.has(".claude"), false)
	r.Must(0, "revert")
	same(t, []fs.FileMode{r.mode(".claude"), r.mode(".claude/skills")}, []fs.FileMode{0o700, inner})
}
