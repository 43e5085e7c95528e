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
	exitTooSlow       = 3
	exitTooLarge      = 4
)

// init runs the child process. It is here, not in main, so that tests and programs that import this package work too.
func init() {
	if len(os.Args) == 2 && os.Args[1] == evaluatorArgument {
		if err := serveEvaluation(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		os.Exit(0)
	}
}

func (j job) runInChild() outcome {
	var result outcome
	out, err := j.spawn()
	if err == nil {
		err = json.Unmarshal(out, &result)
	}
	if err != nil {
		return outcome{Problems: []diag.Problem{j.explainFailure(err)}}
	}
	return result
}

func (j job) spawn() ([]byte, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	input, err := json.Marshal(j)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(self, evaluatorArgument)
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
	debug.SetMaxStack(int(min(j.Bytes, limit.EvaluationBytes) / 4))
	time.AfterFunc(j.Time, func() { os.Exit(exitTooSlow) })
	go exitAbove(j.Bytes)
	d := j.document()
	parsed := d.parse()
	result := outcome{Problems: d.problems}
	if parsed != nil {
		result = j.run(d, parsed)
	}
	return json.NewEncoder(os.Stdout).Encode(result)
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
