package cueval

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/value"
)

const (
	// childrenPerBatch lets the files after one that passes a limit be evaluated too, and still bounds the time.
	childrenPerBatch = 2
	// rememberedForms bounds what a program that runs for long keeps.
	rememberedForms = 2048
)

// batch is the forms that one child process evaluates in turn, within the limits of one job.
type batch struct {
	Schema string
	Jobs   []formJob
	Time   time.Duration
	Bytes  uint64
}

func newBatch(schema string, jobs []formJob) batch {
	return batch{Schema: schema, Jobs: jobs, Time: limit.EvaluationTime, Bytes: limit.EvaluationBytes}
}

// formKey is all that the outcome of a form depends on.
type formKey struct {
	schema, text, with string
	isDraft            bool
}

// remembered spares a command that reads its files several times all but the first evaluation.
var remembered struct {
	sync.Mutex
	outcomes map[formKey]*formOutcome
}

// evaluateOnce returns an outcome for each job. Other callers get the same ones, so they must not be changed.
func evaluateOnce(b batch) []*formOutcome {
	remembered.Lock()
	defer remembered.Unlock()
	if remembered.outcomes == nil || len(remembered.outcomes) > rememberedForms {
		remembered.outcomes = map[formKey]*formOutcome{}
	}
	keyOf := func(j formJob) formKey { return formKey{b.Schema, j.Text, string(value.JSON(j.With)), j.IsDraft} }
	pending, asked := b, map[formKey]bool{}
	pending.Jobs = nil
	for _, j := range b.Jobs {
		if key := keyOf(j); remembered.outcomes[key] == nil && !asked[key] {
			pending.Jobs, asked[key] = append(pending.Jobs, j), true
		}
	}
	for i, result := range pending.run() {
		remembered.outcomes[keyOf(pending.Jobs[i])] = &result
	}
	results := make([]*formOutcome, len(b.Jobs))
	for i, j := range b.Jobs {
		results[i] = cmp.Or(remembered.outcomes[keyOf(j)], &formOutcome{Data: outcome{Problems: []diag.Problem{{
			Message: "was not evaluated, since other files used up the limits", Mend: "correct those files first",
		}}}})
	}
	return results
}

// run returns the outcomes of the first jobs: of all, unless several pass the limits.
func (b batch) run() []formOutcome {
	var results []formOutcome
	if b.isPlain() {
		for _, j := range b.Jobs {
			results = append(results, j.run(b.Schema))
		}
		return results
	}
	for i := 0; i < childrenPerBatch && len(b.Jobs) > 0; i++ {
		done := b.runInChild()
		results, b.Jobs = append(results, done...), b.Jobs[len(done):]
	}
	return results
}

// isPlain reports whether the jobs are safe to run in this process.
func (b batch) isPlain() bool {
	size := 0
	for _, j := range b.Jobs {
		if size += len(j.Text) + len(value.JSON(j.With)); size > plainBytes {
			return false
		}
		if strings.Contains(j.Text, inputsField) { // finding what is wrong with them may take many evaluations
			return false
		}
		if parsed := (&Document{text: j.Text}).parse(); parsed != nil && parsed.computes {
			return false
		}
	}
	return true
}

// runInChild returns the outcomes of the jobs up to the one, if any, at which the child stopped.
func (b batch) runInChild() []formOutcome {
	out, err := spawn(batchArgument, b)
	var results []formOutcome
	for decoder := json.NewDecoder(bytes.NewReader(out)); len(results) < len(b.Jobs); {
		var result formOutcome
		if decodeErr := decoder.Decode(&result); decodeErr != nil {
			failure := job{Time: b.Time, Bytes: b.Bytes}.explainFailure(cmp.Or(err, decodeErr))
			if len(results) > 0 {
				failure.Message += ", counting " + text.Count(len(results), "file") + " before it"
			}
			return append(results, formOutcome{Data: outcome{Problems: []diag.Problem{failure}}})
		}
		results = append(results, result)
	}
	return results
}

// serveBatch writes each outcome as soon as it has it, so that the parent can tell which job passed a limit.
func serveBatch() error {
	var b batch
	if err := json.NewDecoder(os.Stdin).Decode(&b); err != nil {
		return err
	}
	exitAtLimits(b.Time, b.Bytes)
	// Small files leave much garbage and little else, so collecting it early would take most of the time.
	debug.SetGCPercent(800)
	debug.SetMemoryLimit(int64(b.Bytes / 2))
	written := 0
	for _, j := range b.Jobs {
		encoded, err := json.Marshal(j.run(b.Schema))
		if written += len(encoded); written > limit.ParsedBytes {
			os.Exit(exitTooMuchText)
		}
		if err == nil {
			_, err = os.Stdout.Write(encoded)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
