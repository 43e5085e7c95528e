//go:build !windows

package e2e

import (
	"bufio"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

var kills = flag.Int("kills", 12, "how many runs of the binary to kill")

// applyUntil starts an apply, and calls then once the run has made a file, unless it ends first.
func (p project) applyUntil(file string, then func(*os.Process)) {
	cmd, ended := p.command("apply"), make(chan struct{})
	must(p.t, cmd.Start())
	go func() {
		_ = cmd.Wait() // it may be killed
		close(ended)
	}()
	for !p.has(file) {
		select {
		case <-ended:
			return
		case <-time.After(100 * time.Microsecond):
		}
	}
	then(cmd.Process)
	<-ended
}

func TestKilledRunsLeaveWholeFiles(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	p := withPack(t, "ignore", ownFiles())
	// The sources alternate between two states, so that each run creates, updates and deletes.
	sources := []tree{everyKind("v1", numberedNames(0, 6)...), everyKind("v2", numberedNames(3, 9)...)}
	useSources := func(to int) {
		must(t, os.RemoveAll(filepath.Join(p.Dir, "pack")))
		p.write(sources[to])
	}
	var undisturbed [2]tree
	var writing time.Duration
	for i := range 4 {
		useSources(i % 2)
		start := time.Now()
		p.applyUntil(journal, func(*os.Process) { start = time.Now() })
		undisturbed[i%2], writing = p.tree("pack"), time.Since(start)
	}
	random, interrupted := rand.New(rand.NewPCG(1, 2)), 0
	for i := range *kills {
		useSources(i % 2)
		// A kill falls anywhere in the writing, among the renames at its end, or in the rollback of the kill before.
		for _, after := range [][]string{{journal}, {journal + "/run.record"}, {journal + "/run.record", journal}}[i%3] {
			p.applyUntil(after, func(process *os.Process) {
				time.Sleep(time.Duration(random.Float64() * random.Float64() * float64(writing) / float64(1+3*min(i%3, 1))))
				_ = process.Kill() // it may have ended
			})
			for path, content := range p.tree("pack") {
				old, wasThere := undisturbed[1-i%2][path]
				next, comes := undisturbed[i%2][path]
				if (!wasThere || content != old) && (!comes || content != next) && !strings.Contains(path, ".dotpack-") &&
					!strings.HasSuffix(path, "/") {
					t.Fatalf("kill %d left %s neither old nor new:\n%s", i, path, content)
				}
			}
		}
		if p.has(journal) {
			interrupted++
			contains(t, p.Run("check").Stderr, "a run was interrupted")
			contains(t, p.Must(0, "apply").Stderr, "rolled back")
		}
		p.Must(0, "apply")
		same(t, p.tree("pack"), undisturbed[i%2])
		p.noTemporaryFiles()
	}
	t.Logf("%d of %d rounds left a run to roll back", interrupted, *kills)
}

func (p project) noTemporaryFiles() {
	p.t.Helper()
	for path := range p.at(".dotpack/local").tree() {
		if strings.Contains(path, ".tmp") || strings.HasPrefix(path, "journal") || strings.HasPrefix(path, "trash") {
			p.t.Fatalf("%s is left in the local folder", path)
		}
	}
}

func TestLookingCommandsTellOfAnInterruptedRun(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := withPack(t, "commit", oneResource("skill", "a", "v1"))
	p.applyAndCommit()
	p.Must(0, "check")
	p.write(tree{journal + "/": ""})
	for _, command := range []string{"check", "plan"} {
		contains(t, p.Run(command).Stderr, "a run was interrupted")
	}
	contains(t, p.Must(0, "apply").Stderr, "rolled back")
	same(t, p.Must(0, "check").Stderr, "")
}

func TestEightRunsAtOnce(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := withPack(t, "ignore", ownFiles())
	twin := withPack(t, "ignore", ownFiles())
	for round, version := range []string{"v1", "v2"} {
		for _, each := range []project{p, twin} {
			each.write(everyKind(version, numberedNames(0, 4+round)...))
		}
		var runs [8]*exec.Cmd
		var outputs [8]strings.Builder
		for i := range runs {
			runs[i] = p.command("apply")
			runs[i].Stdout, runs[i].Stderr = &outputs[i], &outputs[i]
			must(t, runs[i].Start())
		}
		for i, run := range runs {
			if err := run.Wait(); err != nil {
				t.Errorf("run %d: %v\n%s", i, err, &outputs[i])
			}
		}
		twin.Must(0, "apply")
		same(t, p.tree(), twin.tree())
		same(t, p.historyCommands(), twin.historyCommands())
		p.noTemporaryFiles()
	}
}

func TestSecondRunWaitsAndSeesWhatChangedMeanwhile(t *testing.T) {
	t.Parallel()
	p := withPack(t, "commit", ownFiles(), oneResource("rule", "a", "v1"))
	session, cmd := p.holdLock(), p.command("apply")
	stderr, err := cmd.StderrPipe()
	must(t, err)
	must(t, cmd.Start())
	line, _ := bufio.NewReader(stderr).ReadString('\n')
	p.edit("AGENTS.md", "own words", "later words")
	must(t, session.Close())
	must(t, cmd.Wait())
	same(t, line, fmt.Sprintf("waiting for pid %d (a test)\n", os.Getpid()))
	contains(t, p.read("AGENTS.md"), "later words", "a-v1")
}
