//go:build !windows

package e2e

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// leaveUnfinished leaves the given run as if it had been killed just before it counted.
func (r project) leaveUnfinished(id string) {
	must(r.t, os.Rename(filepath.Join(r.Dir, localFolder, "history", id), filepath.Join(r.Dir, journal)))
}

func TestAWaitingJournalIsNeverInStep(t *testing.T) {
	t.Parallel()
	r := withPack(t, "commit", oneResource("skill", "a", "v1"), tree{"../policy.cue": "hosts: [...]\n"})
	r.applyAndCommit()
	commands := []string{
		"check", "check --staged", "check --recursive", "check --policy ../policy.cue", "plan --detailed-exitcode",
		"plan --detailed-exitcode --diff",
		"check --format json", "check --format github", "check --format markdown", "check --format sarif",
		"plan --detailed-exitcode --format json",
	}
	for _, command := range commands {
		r.Must(0, strings.Fields(command)...)
	}
	r.leaveUnfinished("1")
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
		r := withPack(t, output, ownFiles(), everyKind("v1", "a"))
		want := r.tree()
		r.Must(0, "apply")
		r.leaveUnfinished("1")
		for path, content := range ownFiles() {
			edit := strings.NewReplacer("own-", "later-", "own words", "later words", "*.log", "*.later")
			want[path] = edit.Replace(content)
			r.write(tree{path: edit.Replace(r.read(path))})
		}
		r.Must(0, "apply")
		r.Must(0, "destroy")
		same(t, r.tree(".dotpack"), want)
	})
}

func TestAFailedSetupScriptIsSaid(t *testing.T) {
	t.Parallel()
	const failed = "the setup script of overlay main failed"
	r := withPack(t, "commit", tree{"pack/setup*": "#!/bin/sh\ntest -z \"$FAIL\"\n"})
	r.Must(0, "apply")
	for range 3 {
		lacks(t, r.Must(0, "check").Stderr, failed)
	}
	r.Env = []string{"FAIL=1"}
	r.Must(1, "apply", "--yes")
	for _, command := range []string{"check", "check", "plan", "check --format json", "check --format github"} {
		contains(t, r.Must(0, strings.Fields(command)...).Output(), failed)
	}
	r.Env = nil
	r.Must(0, "apply", "--yes")
	lacks(t, r.Must(0, "check").Stderr, failed)
}

func TestAHangupIsHandledAsAnInterrupt(t *testing.T) {
	t.Parallel()
	r := withPack(t, "commit", ownFiles(), everyKind("v1", numberedNames(0, 30)...))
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
func startSetup(t *testing.T, launcher string) (project, *exec.Cmd, io.Reader) {
	r := withPack(t, "commit", tree{"pack/setup*": "#!/bin/sh\n(echo started; read line <\"$GATE\") &\nwait\n"})
	gate := filepath.Join(r.Dir, "../gate")
	must(r.t, syscall.Mkfifo(gate, 0o600))
	r.Env = []string{"GATE=" + gate}
	cmd := exec.Command(launcher, testenv.Binary(t), "apply", "--yes", "-q")
	out, in, err := os.Pipe()
	must(r.t, err)
	t.Cleanup(func() { out.Close() })
	cmd.Dir, cmd.Env, cmd.Stdout = r.Dir, r.Environ(), in
	must(r.t, cmd.Start())
	must(r.t, in.Close())
	line, _ := bufio.NewReader(out).ReadString('\n')
	same(t, line, "started\n")
	must(r.t, cmd.Process.Signal(syscall.SIGHUP))
	return r, cmd, out
}

func TestAHangupEndsASetupScriptAndItsChildren(t *testing.T) {
	t.Parallel()
	r, cmd, out := startSetup(t, "env")
	_ = cmd.Wait()
	same(t, cmd.ProcessState.ExitCode(), 1)
	_, err := io.ReadAll(out) // ends only when the child has let go of the pipe
	must(t, err)
	contains(t, r.Must(0, "check").Stderr, "was interrupted when it last ran")
}

func TestNohupOutlivesAHangup(t *testing.T) {
	t.Parallel()
	r, cmd, _ := startSetup(t, "nohup")
	go os.WriteFile(filepath.Join(r.Dir, "../gate"), []byte("go\n"), 0o600) //nolint:errcheck // the script's end shows it
	must(t, cmd.Wait())
	same(t, r.Must(0, "check").Stderr, "")
}

func TestAClosedPipeLeavesNoProjectHalfWritten(t *testing.T) {
	t.Parallel()
	r := withPack(t, "commit", oneResource("skill", "a", "v1"))
	large := r.at("large")
	large.write(everyKind("v1", numberedNames(0, 40)...), tree{"dotpack.cue": packDeclaration("commit")})
	out, in, err := os.Pipe()
	must(t, err)
	must(t, out.Close())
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
	t.Parallel()
	r := withPack(t, "commit", everyKind("v1", numberedNames(0, 20)...))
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
