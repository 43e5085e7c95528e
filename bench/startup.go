package main

import (
	"context"
	"errors"
	"time"
)

// startUpRounds multiplies -runs, since the goal is a difference of under a millisecond.
const startUpRounds = 45

// startUp times the shortest commands in turns with the baseline. Each program has a project that it applied itself.
func (t *trial) startUp(ctx context.Context) error {
	var versions, checks []timed
	for _, c := range []hostCase{{name: dotpack, program: t.dotpack}, {name: floor, program: t.baseline}} {
		if c.program == "" {
			continue
		}
		// How a program's file was written decides how fast the system maps it, so each runs from a new copy.
		c.trial.base = t.path(c.name)
		copied := c.trial.path(dotpack)
		if err := errors.Join(t.renew(c.name, "home"), runAll(ctx, t.command(".", "cp", c.program, copied))); err != nil {
			return err
		}
		c.program = copied
		if err := c.prepare(ctx); err != nil {
			return err
		}
		version := c.trial.command("project", c.program, "version").printing(dotpack)
		warm := c.trial.command("project", c.program, "check").printing(inStep)
		time.Sleep(settleTime)
		if err := runAll(ctx, warm, warm); err != nil {
			return err
		}
		versions = append(versions, timed{who: c.name, command: version})
		checks = append(checks, timed{who: c.name, command: warm})
	}
	t.runs *= startUpRounds
	return errors.Join(t.measure(ctx, startVersion, versions...), t.measure(ctx, startCheck, checks...))
}
