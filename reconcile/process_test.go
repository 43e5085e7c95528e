package reconcile

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/state"
)

const (
	roleVariable = "RECONCILE_TEST_ROLE"
	dirVariable  = "RECONCILE_TEST_DIR"
)

// child starts this test binary in one of the roles of runChild.
func child(t *testing.T, role string, root state.Root) (*exec.Cmd, *bufio.Reader) {
	t.Helper()
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(testenv.Env(root.Dir), roleVariable+"="+role, dirVariable+"="+root.Dir, "GORACE=atexit_sleep_ms=0")
	_, err := cmd.StdinPipe()
	must(t, err)
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() { kill(cmd) })
	return cmd, bufio.NewReader(out)
}

func kill(cmd *exec.Cmd) {
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
}

func TestMain(m *testing.M) {
	dir := os.Getenv(dirVariable)
	if dir == "" {
		m.Run()
		return
	}
	role, argument, _ := strings.Cut(os.Getenv(roleVariable), " ")
	if err := runChild(context.Background(), rootAt(dir), role, argument); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// runChild takes the lock. Then it holds it, adds one to a count, or dies at the operation that argument numbers.
func runChild(ctx context.Context, root state.Root, role, argument string) error {
	var operations atomic.Int64
	f := files{fault: func(string) error {
		if fmt.Sprint(operations.Add(1)) == argument { // its other workers are each at a moment of their own
			self, _ := os.FindProcess(os.Getpid())
			_ = self.Kill()
		}
		return nil
	}}
	s, err := lock(ctx, f, root, role, nil)
	if err != nil {
		return err
	}
	defer s.Close()
	switch role {
	case "hold":
		fmt.Println("holding")
		_, err := io.ReadAll(os.Stdin)
		return err
	case "count":
		count, err := os.ReadFile(root.Abs("count"))
		if err != nil {
			return err
		}
		return s.Apply(ctx, planOf(replace("count", string(count), string(count)+"+")), nil)
	}
	return s.Apply(ctx, busyPlan(root), nil)
}

func TestKilledAtRandomMoments(t *testing.T) {
	testenv.Slow(t)
	before, after := busyStates(t)
	counted, sample := &fault{}, busyProject(t, quickDir(t))
	must(t, applyWith(t, counted.files(), sample, busyPlan(sample)))
	random, recovered := rand.New(rand.NewPCG(6, 8)), 0
	for range 200 {
		root := busyProject(t, quickDir(t))
		cmd, _ := child(t, fmt.Sprint("die ", 1+random.Int64N(counted.count.Load())), root)
		_ = cmd.Wait()
		checkWhole(t, root.Dir, before, after)
		if recoverRoot(t, root) {
			recovered++
		}
		if len(runs(t, root)) == 0 {
			same(t, "tree after recovery", before, snapshot(t, root.Dir))
			must(t, applyWith(t, files{}, root, busyPlan(root)))
		}
		same(t, "tree", after, snapshot(t, root.Dir))
	}
	t.Logf("%d of 200 kills left a journal", recovered)
	same(t, "some kills left a journal", true, recovered > 0)
}

func TestEightRunsAtOnceTakeTurns(t *testing.T) {
	root := project(t, testenv.Tree{"count": ""})
	var children []*exec.Cmd
	for range 8 {
		cmd, _ := child(t, "count", root)
		children = append(children, cmd)
	}
	for _, cmd := range children {
		must(t, cmd.Wait())
	}
	same(t, "tree", testenv.Tree{"count": "++++++++"}, testenv.Read(t, root.Dir, ".dotpack"))
	same(t, "runs", 8, len(runs(t, root)))
}

func TestAWaiterNamesTheHolderAndOutlivesIt(t *testing.T) {
	root := project(t, nil)
	holder, out := child(t, "hold", root)
	_, err := out.ReadString('\n')
	must(t, err)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := Lock(ctx, root, "apply", func(string) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Fatalf("a cancelled wait gave %v", err)
	}
	var told []string
	s, err := Lock(t.Context(), root, "apply", func(who string) {
		told = append(told, who)
		time.AfterFunc(3*pollInterval, func() { _ = holder.Process.Kill() })
	})
	must(t, err)
	must(t, s.Close())
	same(t, "told", []string{fmt.Sprintf("pid %d (hold)", holder.Process.Pid)}, told)
}
