//go:build !windows

package e2e

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// leaveUnfinished leaves the given run as if it had been killed just before it counted.
func (p project) leaveUnfinished(id string) {
	must(p.t, os.Rename(filepath.Join(p.Dir, localFolder, "history", id), filepath.Join(p.Dir, journal)))
}

func TestAWaitingJournalIsNeverInStep(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := withPack(t, "commit", oneResource("skill", "a", "v1"), tree{"../policy.cue": "hosts: [...]\n"})
	p.applyAndCommit()
	commands := []string{
		"check", "check --staged", "check --recursive", "check --policy ../policy.cue", "plan --detailed-exitcode",
		"plan --detailed-exitcode --diff",
		"check --format json", "check --format github", "check --format markdown", "check --format sarif",
		"plan --detailed-exitcode --format json",
	}
	for _, command := range commands {
		p.Must(0, strings.Fields(command)...)
	}
	p.leaveUnfinished("1")
	for _, command := range commands {
		out := p.Must(2, strings.Fields(command)...).Stdout
		contains(t, out, "run interrupted")
		lacks(t, out, "Everything is in step")
		lacks(t, out, `"inStep": true`)
	}
	lacks(t, p.Must(0, "plan").Stdout, "Everything is in step")
	contains(t, p.Must(1, "plan", "--out", planFile).Stderr, "a run was interrupted")
	p.Must(0, "apply")
	p.Must(0, "check")
}

func TestAnEditAfterAKillDoesNotMakeOurPartTheirs(t *testing.T) {
	testenv.Slow(t)
	eachOutput(t, func(t *testing.T, output string) {
		p := withPack(t, output, ownFiles(), everyKind("v1", "a"))
		want := p.tree()
		p.Must(0, "apply")
		p.leaveUnfinished("1")
		for path, content := range ownFiles() {
			edit := strings.NewReplacer("own-", "later-", "own words", "later words", "*.log", "*.later")
			want[path] = edit.Replace(content)
			p.write(tree{path: edit.Replace(p.read(path))})
		}
		p.Must(0, "apply")
		p.Must(0, "destroy")
		same(t, p.tree(".dotpack"), want)
	})
}

func TestAFailedSetupScriptIsSaid(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const failed = "the setup script of overlay main failed"
	p := withPack(t, "commit", tree{"pack/setup*": "#!/bin/sh\ntest -z \"$FAIL\"\n"})
	p.Must(0, "apply")
	for range 3 {
		lacks(t, p.Must(0, "check").Stderr, failed)
	}
	p.Env = []string{"FAIL=1"}
	p.Must(1, "apply", "--yes")
	for _, command := range []string{"check", "check", "plan", "check --format json", "check --format github"} {
		contains(t, p.Must(0, strings.Fields(command)...).Output(), failed)
	}
	p.Env = nil
	p.Must(0, "apply", "--yes")
	lacks(t, p.Must(0, "check").Stderr, failed)
}

func TestAHangupIsHandledAsAnInterrupt(t *testing.T) {
	t.Parallel()
	p := withPack(t, "commit", ownFiles(), everyKind("v1", numberedNames(0, 30)...))
	before := p.tree()
	p.applyUntil(journal, func(process *os.Process) {
		for range 3 { // the terminal sends one, and so does each shell
			_ = process.Signal(syscall.SIGHUP) // it may have ended
		}
	})
	same(t, p.has(journal), false)
	if p.Run("check").Code != 0 {
		same(t, p.tree(), before)
	}
}

// startSetup returns an apply whose setup script has started a child, and waits for a line in ../gate.
func startSetup(t *testing.T, launcher string) (project, *exec.Cmd, io.Reader) {
	p := withPack(t, "commit", tree{"pack/setup*": "#!/bin/sh\n(echo started; read line <\"$GATE\") &\nwait\n"})
	gate := filepath.Join(p.Dir, "../gate")
	must(p.t, syscall.Mkfifo(gate, 0o600))
	p.Env = []string{"GATE=" + gate}
	cmd := exec.Command(launcher, testenv.Binary(t), "apply", "--yes", "-q")
	out, in, err := os.Pipe()
	must(p.t, err)
	t.Cleanup(func() { out.Close() })
	cmd.Dir, cmd.Env, cmd.Stdout = p.Dir, p.Environ(), in
	must(p.t, cmd.Start())
	must(p.t, in.Close())
	line, _ := bufio.NewReader(out).ReadString('\n')
	same(t, line, "started\n")
	must(p.t, cmd.Process.Signal(syscall.SIGHUP))
	return p, cmd, out
}

func TestAHangupEndsASetupScriptAndItsChildren(t *testing.T) {
	t.Parallel()
	if signal.Ignored(syscall.SIGHUP) {
		t.Skip("the tests run under nohup, so the apply would ignore a hangup too")
	}
	p, cmd, out := startSetup(t, "env")
	_ = cmd.Wait()
	same(t, cmd.ProcessState.ExitCode(), 1)
	_, err := io.ReadAll(out) // ends only when the child has let go of the pipe
	must(t, err)
	contains(t, p.Must(0, "check").Stderr, "was interrupted when it last ran")
}

func TestNohupOutlivesAHangup(t *testing.T) {
	t.Parallel()
	p, cmd, _ := startSetup(t, "nohup")
	// The script's end shows that this was written.
	go func() { _ = os.WriteFile(filepath.Join(p.Dir, "../gate"), []byte("go\n"), 0o600) }()
	must(t, cmd.Wait())
	same(t, p.Must(0, "check").Stderr, "")
}

func TestAClosedPipeLeavesNoProjectHalfWritten(t *testing.T) {
	t.Parallel()
	p := withPack(t, "commit", oneResource("skill", "a", "v1"))
	large := p.at("large")
	large.write(everyKind("v1", numberedNames(0, 40)...), tree{"dotpack.cue": packDeclaration("commit")})
	out, in, err := os.Pipe()
	must(t, err)
	must(t, out.Close())
	defer in.Close()
	var stderr strings.Builder
	cmd := p.command("apply", "--recursive")
	cmd.Stdout, cmd.Stderr = in, &stderr
	_ = cmd.Run()
	same(t, cmd.ProcessState.ExitCode(), 141)
	same(t, stderr.String(), "")
	same(t, large.has(journal), false)
}

func TestLookingBesideARunSeesItWholeOrNotAtAll(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := withPack(t, "commit", everyKind("v1", numberedNames(0, 20)...))
	p.Must(0, "apply")
	for _, command := range []string{"plan --diff", "check", "list"} {
		args := strings.Fields(command)
		p.Must(0, "destroy")
		before := p.Run(args...).Stdout
		var beside testenv.Result
		p.applyUntil(journal+"/run.record", func(*os.Process) { beside = p.Run(args...) })
		if beside.Stdout != before && beside != (testenv.Result{}) {
			same(t, beside.Stdout, p.Run(args...).Stdout)
		}
		lacks(t, beside.Stderr, "interrupted")
		lacks(t, beside.Stderr, "error")
	}
}
