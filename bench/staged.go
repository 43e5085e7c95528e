package main

import (
	"context"
	"fmt"
	"strings"
)

var checkStaged = []string{"check", "--staged"}

func (t *trial) noneStaged(ctx context.Context) error {
	if err := t.findNothing(ctx, noneStaged, checkStaged, inStep); err != nil {
		return err
	}
	return t.findStagedDrift(ctx)
}

// oneStaged measures a series of commits, each of another edit with its outputs and the ledger.
func (t *trial) oneStaged(ctx context.Context) error {
	staged := timed{who: dotpack, command: t.toolCommand("project", checkStaged).printing(inStep)}
	// The hook has run for the commit before.
	if err := runAll(ctx, t.toolCommand("project", t.tool.apply), staged.command); err != nil {
		return err
	}
	staged.prepare = func() error {
		if err := t.edit(); err != nil {
			return err
		}
		return runAll(ctx, t.toolCommand("project", t.tool.apply), t.command("project", "git", "add", "--all"))
	}
	status := t.gitStatus(func(printed string) error {
		if err := t.verifyStaged(printed); err != nil {
			return err
		}
		return runAll(ctx, t.command("project", "git", "commit", "--quiet", "--message=edit"))
	})
	if err := t.measure(ctx, oneStaged, staged, status); err != nil {
		return err
	}
	return t.findStagedDrift(ctx)
}

// verifyStaged takes the output of `git status --porcelain`.
func (t *trial) verifyStaged(status string) error {
	skill := "/" + t.editedSkill()
	for _, path := range []string{t.tool.layout.Skills + skill, ".claude/skills" + skill, ".dotpack/"} {
		if !strings.Contains(status, "M  "+path) {
			return fmt.Errorf("no change to %s is staged:\n%s", path, status)
		}
	}
	return nil
}

// findStagedDrift is the control: with a source staged alone, and the work tree in step, the check must fail.
func (t *trial) findStagedDrift(ctx context.Context) error {
	stage := t.command("project", "git", "add", t.tool.layout.Skills+"/"+t.editedSkill())
	if err := t.withEdit("project", func() error { return runAll(ctx, stage) }); err != nil {
		return err
	}
	return runAll(ctx, t.toolCommand("project", checkStaged).exiting(t.tool.driftCode), stage)
}
