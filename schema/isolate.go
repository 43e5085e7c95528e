package schema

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
// that could run away is evaluated by a second copy of this program, which can end at no cost.
const (
	evaluatorArgument = "--dotpack-evaluate-cue"
	exitTooSlow       = 3
	exitTooLarge      = 4
	// plainBytes is how much plain data is safe to evaluate in this process.
	plainBytes = 128 << 10
	// stateShare is how much of a state earns a policy its limits once more: about 5,000 resources.
	stateShare = 2 << 20
)

// init serves as the evaluator here, not in main, so that any program that loads a declaration is one.
func init() {
	if len(os.Args) == 2 && os.Args[1] == evaluatorArgument {
		if err := serveEvaluation(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		os.Exit(0)
	}
}

// job is one evaluation.
type job struct {
	Text       string
	Definition string // the definition that a declaration is held to
	State      string // the JSON that a policy is unified with, in place of a definition
	Time       time.Duration
	Bytes      uint64
}

// outcome is the result of a job. Its problems name no file.
type outcome struct {
	Root      *node
	Rejection string
	Problems  []diag.Problem
	Breaches  []diag.Problem
}

func (d *document) job() job {
	return job{Text: d.text, Time: limit.EvaluationTime, Bytes: limit.EvaluationBytes}
}

// against returns j with a state. The limits are there to stop a policy that runs away, so they grow with the state.
func (j job) against(state string) job {
	shares := 1 + len(state)/stateShare
	j.State, j.Time, j.Bytes = state, j.Time*time.Duration(shares), j.Bytes*uint64(shares)
	return j
}

// evaluate runs j within its limits, and adds the problems to d.
func (d *document) evaluate(j job) outcome {
	var result outcome
	if len(j.Text)+len(j.State) > plainBytes {
		result = j.runApart()
	} else if parsed := d.parse(); parsed != nil && parsed.computes {
		result = j.runApart()
	} else if parsed != nil {
		result = j.run(&document{text: j.Text}, parsed)
	}
	for _, problem := range result.Problems {
		problem.File = d.file
		d.problems = append(d.problems, problem)
	}
	return result
}

func (j job) run(d *document, parsed *syntax) outcome {
	if j.Definition == "" {
		return d.evaluatePolicy(parsed, j.State)
	}
	return d.evaluateDeclaration(parsed, j.Definition)
}

func (j job) runApart() outcome {
	var result outcome
	out, err := j.spawn()
	if err == nil {
		err = json.Unmarshal(out, &result)
	}
	if err != nil {
		return outcome{Problems: []diag.Problem{j.refusal(err)}}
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

// refusal explains why the evaluator gave no outcome.
func (j job) refusal(err error) diag.Problem {
	fix := "look for a comprehension, a range, a repetition or a recursion that grows too far"
	if len(j.State) > plainBytes {
		fix = "the project is large, so use patterns such as resources: [_]: {...} in place of comprehensions, and never nest one over resources in another"
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		crash := string(exit.Stderr)
		switch {
		case exit.ExitCode() == exitTooSlow:
			return diag.Problem{Message: fmt.Sprintf("takes more than %v to evaluate", j.Time), Mend: fix}
		case exit.ExitCode() == exitTooLarge, strings.Contains(crash, "memory"), strings.Contains(crash, "stack overflow"):
			return diag.Problem{Message: fmt.Sprintf("needs too much memory to evaluate (the limit is %d MiB)", j.Bytes>>20), Mend: fix}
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
	d := &document{text: j.Text}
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
		if metrics.Read(samples); samples[0].Value.Uint64()-samples[1].Value.Uint64() > size {
			os.Exit(exitTooLarge)
		}
	}
}
