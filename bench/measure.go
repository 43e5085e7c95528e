package main

import (
	"context"
	"fmt"
	"os"
	"time"
)

// timed is a command to time. Its prepare and verify, if set, run untimed before and after each run.
type timed struct {
	who             string
	command         command
	prepare, verify func() error
}

// measure runs the entries in turns, so that a busy moment slows them alike, and records the median time and the
// highest memory of each.
func (t *trial) measure(ctx context.Context, task task, entries ...timed) error {
	samples := make([][]figure, len(entries))
	for round, start := 0, time.Now(); round == 0 || round < t.runs && time.Since(start) < t.budget; round++ {
		for i, entry := range entries {
			if entry.who == dotpack && t.profiles != "" {
				entry.command.profile = t.profileName(task, round)
			}
			sample, err := entry.run(ctx)
			if err != nil {
				return fmt.Errorf("%s: %w", task.title, err)
			}
			samples[i] = append(samples[i], sample)
		}
	}
	for i, entry := range entries {
		result := summarize(samples[i])
		t.results[key{entry.who, task, t.size}] = result
		fmt.Fprintf(os.Stderr, "%s %-2s %-8s %-35s %s\n",
			time.Now().Format(time.TimeOnly), t.size, entry.who, task.title, result)
	}
	return nil
}

func (e timed) run(ctx context.Context) (figure, error) {
	if e.prepare != nil {
		if err := e.prepare(); err != nil {
			return figure{}, err
		}
	}
	sample, err := e.command.run(ctx)
	if err == nil && e.verify != nil {
		err = e.verify()
	}
	return sample, err
}
