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
	// plainBytes is how much plain data is safe to evaluate in this process.
	plainBytes = 128 << 10
	// stateStep is the size of state for which a policy gets its limits once more: about 5,000 records.
	stateStep = 2 << 20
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

// job is one evaluation: of data against a definition, or of a policy against a state.
type job struct {
	Text       string
	Schema     string
	Definition string
	State      *State // nil unless Text is a policy
	Time       time.Duration
	Bytes      uint64
}

// outcome is the result of a job. Its problems name no file.
type outcome struct {
	Root      *Node
	Rejection *rejection
	Problems  []diag.Problem
	Breaches  []diag.Problem
}

func newJob(text string) job {
	return job{Text: text, Time: limit.EvaluationTime, Bytes: limit.EvaluationBytes}
}

// against returns j with a state. The limits grow with the state, since they are meant to stop only a bad policy.
func (j job) against(state State) job {
	steps := 1 + len(state.JSON)/stateStep
	j.State, j.Time, j.Bytes = &state, j.Time*time.Duration(steps), j.Bytes*uint64(steps)
	return j
}

func (j job) stateSize() int {
	if j.State == nil {
		return 0
	}
	return len(j.State.JSON)
}

// evaluate runs j within its limits, and adds the problems to d.
func (d *Document) evaluate(j job) outcome {
	var result outcome
	if len(j.Text)+j.stateSize() > plainBytes {
		result = j.runInChild()
	} else if parsed := d.parse(); parsed != nil && parsed.computes {
		result = j.runInChild()
	} else if parsed != nil {
		result = j.run(&Document{text: j.Text}, parsed)
	}
	d.problems = append(d.problems, result.Problems...)
	return result
}

func (j job) run(d *Document, parsed *syntax) outcome {
	if j.State != nil {
		return d.evaluatePolicy(parsed, j.State)
	}
	return d.evaluateData(parsed, j.Schema, j.Definition)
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
	d := &Document{text: j.Text}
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
