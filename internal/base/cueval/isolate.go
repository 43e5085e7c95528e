package cueval

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"time"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/limit"
)

// A CUE evaluation cannot be stopped, and Go cannot recover from a failed allocation. So a file
// that could take too much time or memory is evaluated in a child process, which exits at the limit.
const (
	evaluatorArgument = "--dotpack-evaluate-cue"
	batchArgument     = "--dotpack-evaluate-cue-forms"
	exitTooSlow       = 3
	exitTooLarge      = 4
	exitTooMuchText   = 5
)

// init runs the child process. It is here, not in main, so that tests and programs that import this package work too.
func init() {
	if len(os.Args) != 2 || os.Args[1] != evaluatorArgument && os.Args[1] != batchArgument {
		return
	}
	serve := serveEvaluation
	if os.Args[1] == batchArgument {
		serve = serveBatch
	}
	if err := serve(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func (j job) runInChild() outcome {
	var result outcome
	out, err := spawn(evaluatorArgument, j)
	if err == nil {
		err = json.Unmarshal(out, &result)
	}
	if err != nil {
		return outcome{Problems: []diag.Problem{j.explainFailure(err)}}
	}
	return result
}

// spawn returns what the child process wrote, even if it failed.
func spawn(argument string, work any) ([]byte, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	input, err := json.Marshal(work)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(self, argument)
	cmd.Stdin, cmd.Env = bytes.NewReader(input), []string{"GOTRACEBACK=none", "GORACE=atexit_sleep_ms=0"}
	return cmd.Output()
}

// explainFailure says why the child process gave no outcome.
func (j job) explainFailure(err error) diag.Problem {
	fix := "look for a comprehension, a range, a repetition or a recursion that grows too far"
	if j.stateSize() > plainBytes {
		fix = fmt.Sprintf("the project is large, so use patterns such as %s: [_]: {...} in place of comprehensions, "+
			"and never nest one over %[1]s in another", j.State.Records)
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		crash := string(exit.Stderr) // the Go runtime has one exit code for all fatal errors
		switch {
		case exit.ExitCode() == exitTooSlow:
			return diag.Problem{Message: fmt.Sprintf("takes more than %v to evaluate", j.Time), Mend: fix}
		case exit.ExitCode() == exitTooMuchText:
			return diag.Problem{Message: fmt.Sprintf("computes more than %d MiB", limit.ParsedBytes>>20), Mend: fix}
		case exit.ExitCode() == exitTooLarge, strings.Contains(crash, "memory"), strings.Contains(crash, "stack overflow"):
			message := fmt.Sprintf("needs too much memory to evaluate (the limit is %d MiB)", j.Bytes>>20)
			return diag.Problem{Message: message, Mend: fix}
		}
		return diag.Problem{Message: fmt.Sprintf("the CUE evaluator stopped (%v)", exit), Mend: fix}
	}
	if failed, ok := errors.AsType[*os.PathError](err); ok {
		err = failed.Err
	}
	return diag.Problem{Message: fmt.Sprintf("the CUE evaluator could not run: %v", err), Mend: "run the command again"}
}

func serveEvaluation() error {
	var j job
	if err := json.NewDecoder(os.Stdin).Decode(&j); err != nil {
		return err
	}
	exitAtLimits(j.Time, j.Bytes)
	d := j.document()
	parsed := d.parse()
	result := outcome{Problems: d.problems}
	if parsed != nil {
		result = j.run(d, parsed)
	}
	return json.NewEncoder(os.Stdout).Encode(result)
}

func exitAtLimits(duration time.Duration, size uint64) {
	debug.SetMaxStack(int(min(size, limit.EvaluationBytes) / 4))
	time.AfterFunc(duration, func() { os.Exit(exitTooSlow) })
	go exitAbove(size)
}

func exitAbove(size uint64) {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for range time.Tick(5 * time.Millisecond) {
		metrics.Read(samples)
		if samples[0].Value.Uint64()-samples[1].Value.Uint64() > size {
			os.Exit(exitTooLarge)
		}
	}
}
