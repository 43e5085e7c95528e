package cueval

import (
	"time"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/limit"
)

const (
	// plainBytes is how much plain data is safe to evaluate in this process.
	plainBytes = 128 << 10
	// stateStep is the size of state for which a policy gets its limits once more: about 5,000 records.
	stateStep = 2 << 20
)

// job is one evaluation: of data against a definition, or of a policy against a state.
type job struct {
	Text       string
	Name       string // of the file with Text, for a problem in one of the others
	Others     []file
	Given      TagValues
	Schema     string
	Definition string
	State      *State // nil unless Text is a policy
	Time       time.Duration
	Bytes      uint64
}

// outcome is the result of a job. Its problems name files as CUE knows them.
type outcome struct {
	Root      *Node
	Rejection *rejection
	Problems  []diag.Problem
	Warnings  []diag.Problem
	Tags      []Tag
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
	if d.size()+j.stateSize() > plainBytes {
		result = j.runInChild()
	} else if parsed := d.parse(); parsed != nil && parsed.computes {
		result = j.runInChild()
	} else if parsed != nil {
		result = j.run(j.document(), parsed)
	}
	d.problems = append(d.problems, result.Problems...)
	d.warnings, d.Tags = append(d.warnings, result.Warnings...), result.Tags
	return result
}

// document returns the job's files, with no problems yet.
func (j job) document() *Document {
	return &Document{file: j.Name, text: j.Text, others: j.Others, given: j.Given}
}

func (j job) run(d *Document, parsed *syntax) outcome {
	if j.State != nil {
		return d.evaluatePolicy(parsed, j.State)
	}
	return d.evaluateData(parsed, j.Schema, j.Definition)
}
