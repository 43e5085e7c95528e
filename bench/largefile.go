package main

import (
	"context"
	"errors"
	"os"

	"github.com/dotpack/dotpack/internal/testkit/workload"
)

const (
	largeFileBytes = 20_000_000
	// largeFileRuns is enough for a goal of memory, which varies little.
	largeFileRuns = 3
)

// largeFile measures each command on one server in a large file of the user's. Other programs look at the file, since
// this one must stay small.
func (t *trial) largeFile(ctx context.Context) error {
	if err := workload.WriteHome(t.path("home"), largeFileBytes); err != nil {
		return err
	}
	file, original := t.path("home", workload.HomeFile), t.path("original")
	if err := runAll(ctx, t.command(".", "cp", file, original)); err != nil {
		return err
	}
	user := func(verb string) command { return t.command("home", t.dotpack, verb, "--scope", "user") }
	running := func(commands ...command) func() error {
		return func() error { return runAll(ctx, commands...) }
	}
	isOriginal := running(t.command(".", "cmp", file, original))
	hasServer := running(t.command(".", "grep", "--quiet", workload.HomeServer, file))
	replacing := func(old, text string) command { return t.command(".", "sed", "-i", "1s/"+old+"/"+text+"/", file) }
	apply, destroy := running(user("apply")), running(user("destroy"))
	t.runs = min(t.runs, largeFileRuns)
	for _, step := range []struct {
		task  task
		timed timed
	}{
		{largePlan, timed{command: user("plan").printing("1 to add"), verify: isOriginal}},
		{largeApply, timed{command: user("apply"), verify: func() error {
			return errors.Join(hasServer(), destroy(), isOriginal())
		}}},
		// The host has written to its file since, so the run's part has to be taken out by value.
		{largeRevert, timed{
			command: user("revert").printing("1 removed"),
			prepare: running(user("apply"), replacing("{", `{"edited":1,`)),
			verify:  func() error { return errors.Join(running(replacing(`{"edited":1,`, "{"))(), isOriginal()) },
		}},
		{largeDestroy, timed{command: user("destroy").printing("1 removed"), prepare: apply, verify: isOriginal}},
		// The host writes to its file all the time, so a check seldom has a cached answer.
		{largeCheck, timed{
			command: user("check").printing(inStep), verify: hasServer,
			prepare: running(user("apply"), t.command(".", "touch", file)),
		}},
	} {
		step.timed.who = dotpack
		if err := t.measure(ctx, step.task, step.timed); err != nil {
			return err
		}
	}
	return os.RemoveAll(t.base)
}
