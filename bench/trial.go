package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/dotpack/dotpack/internal/testkit/workload"
)

// settleTime is the wait before a stat cache is warmed: these, git's too, distrust a file about as new as they are.
const settleTime = 3 * time.Second

// trial takes one tool through the wanted tasks at one size.
type trial struct {
	options
	tool    tool
	size    workload.Size
	base    string
	results figures
	// edits counts the edits so far, and discarded the folders that were set aside.
	edits, discarded int
}

func (t *trial) path(elements ...string) string {
	return filepath.Join(t.base, filepath.Join(elements...))
}

func (t *trial) command(dir string, argv ...string) command {
	return command{argv: argv, dir: t.path(dir), home: t.path("home"), log: t.path("log")}
}

func (t *trial) toolCommand(dir string, args []string) command {
	return t.command(dir, append([]string{t.tool.program}, args...)...)
}

func (t *trial) isPeer() bool { return t.tool.name != dotpack }

// step measures one task, and leaves the project in step.
type step struct {
	task task
	run  func(context.Context) error
}

func (t *trial) run(ctx context.Context) error {
	defer os.RemoveAll(t.base)
	steps := []step{{check, t.check}, {idleApply, t.idleApply}}
	if !t.isPeer() {
		steps = append(steps, step{noneStaged, t.noneStaged}, step{freshCheck, t.freshClone}, step{oneStaged, t.oneStaged})
	}
	steps = append(steps, step{oneChange, t.oneChange})
	if !t.isPeer() {
		steps = append(steps, step{oneRule, t.oneRule})
	}
	steps = slices.DeleteFunc(steps, func(s step) bool { return !t.wants(s.task.name) })
	if len(steps) == 0 && !t.wants(firstApply.name) {
		return nil
	}
	if err := t.firstApply(ctx); err != nil || len(steps) == 0 {
		return err
	}
	if !t.isPeer() {
		if err := t.commit(ctx); err != nil {
			return err
		}
	}
	for _, step := range steps {
		if err := step.run(ctx); err != nil {
			return err
		}
	}
	return nil
}

// renew gives empty folders. It sets the old ones aside, since ext4 creates files slowly just after many are deleted.
func (t *trial) renew(dirs ...string) error {
	for _, dir := range dirs {
		t.discarded++
		err := os.Rename(t.path(dir), t.path(fmt.Sprint("discarded-", t.discarded)))
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
		if err := os.MkdirAll(t.path(dir), 0o755); err != nil {
			return err
		}
	}
	return nil
}

func (t *trial) firstApply(ctx context.Context) error {
	apply := timed{who: t.tool.name, command: t.toolCommand("project", t.tool.apply), verify: t.verifyOutput}
	apply.prepare = func() error {
		err := errors.Join(t.renew("project", "home", "output"), t.tool.layout.Write(t.path("project"), t.size))
		if err != nil {
			return err
		}
		// Flushing now keeps a tool that syncs from paying for the sources' writes.
		return runAll(ctx, t.command("project", "git", "init", "--quiet"), t.command("project", "sync"))
	}
	switch {
	case !t.wants(firstApply.name):
		_, err := apply.run(ctx)
		return err
	case t.isPeer():
		return t.measure(ctx, firstApply, apply)
	}
	return t.measure(ctx, firstApply, apply, t.copyOutput(ctx))
}

func (t *trial) commit(ctx context.Context) error {
	time.Sleep(settleTime)
	return runAll(ctx,
		t.command("project", "git", "add", "--all"),
		t.command("project", "git", "commit", "--quiet", "--message=workload"),
		t.command("project", "sync"),
	)
}

func (t *trial) check(ctx context.Context) error {
	if t.tool.check == nil {
		return nil
	}
	if err := t.findNothing(ctx, check, t.tool.check, inStep); err != nil {
		return err
	}
	// A check that misses an edit would be fast for the wrong reason. The slow peers show it at S.
	if t.isPeer() && t.size != workload.S {
		return nil
	}
	return t.withEdit("project", func() error {
		return runAll(ctx, t.toolCommand("project", t.tool.check).exiting(t.tool.driftCode))
	})
}

func (t *trial) idleApply(ctx context.Context) error {
	if t.isPeer() && t.size >= workload.L { // it takes as long as their other runs, and no goal needs it
		return nil
	}
	return t.findNothing(ctx, idleApply, t.tool.apply, noChanges)
}

// findNothing measures a task that has nothing to do. For dotpack, two untimed runs warm the caches.
func (t *trial) findNothing(ctx context.Context, task task, args []string, prints string) error {
	entry := timed{who: t.tool.name, command: t.toolCommand("project", args)}
	if t.isPeer() {
		return t.measure(ctx, task, entry)
	}
	entry.command.prints = prints
	time.Sleep(settleTime)
	if err := runAll(ctx, t.command("project", "git", "status"), entry.command, entry.command); err != nil {
		return err
	}
	return t.measure(ctx, task, entry, t.gitStatus(verifyClean))
}

func (t *trial) freshClone(ctx context.Context) error {
	if err := t.clone(ctx); err != nil {
		return err
	}
	hash, err := t.hashFiles(ctx)
	if err != nil {
		return err
	}
	fresh := timed{who: dotpack, command: t.toolCommand("clone", t.tool.check).printing(inStep)}
	fresh.prepare = func() error {
		return errors.Join(os.RemoveAll(t.path("clone", ".dotpack", "local")), t.renew("home"))
	}
	if err := t.measure(ctx, freshCheck, fresh, hash); err != nil {
		return err
	}
	return t.withEdit("clone", func() error { return runAll(ctx, fresh.command.exiting(t.tool.driftCode)) })
}

// clone clones the project, unless that is done.
func (t *trial) clone(ctx context.Context) error {
	if _, err := os.Stat(t.path("clone")); err == nil {
		return nil
	}
	return runAll(ctx, t.command(".", "git", "clone", "--quiet", "project", "clone"), t.command(".", "sync"))
}

func (t *trial) oneChange(ctx context.Context) error {
	apply := timed{
		who: t.tool.name, command: t.toolCommand("project", t.tool.apply), prepare: t.edit, verify: t.verifyOutput,
	}
	if t.isPeer() {
		return t.measure(ctx, oneChange, apply)
	}
	warm, err := t.warmCheck(ctx)
	if err != nil {
		return err
	}
	if err := t.measure(ctx, oneChange, apply, warm); err != nil {
		return err
	}
	return runAll(ctx, t.toolCommand("project", t.tool.check).printing(inStep))
}

// oneRule measures an edit that the cache does not help with, since all rules share one file.
func (t *trial) oneRule(ctx context.Context) error {
	warm, err := t.warmCheck(ctx)
	if err != nil {
		return err
	}
	source := t.path("project", filepath.Dir(t.tool.layout.Skills), "rules", "rule-0007.md")
	apply := timed{
		who: dotpack, command: t.toolCommand("project", t.tool.apply).printing("~ rule/rule-0007"),
		prepare: func() error {
			t.edits++
			return t.noteEditIn(source)
		},
	}
	return t.measure(ctx, oneRule, apply, warm)
}

// editedSkill is the file of the latest edit. The skills take turns, so that no run repeats an earlier one's work.
func (t *trial) editedSkill() string {
	return fmt.Sprintf("skill-%04d/SKILL.md", t.edits*7%t.size.Skills())
}

func (t *trial) edit() error { return t.editIn("project") }

func (t *trial) editIn(dir string) error {
	t.edits++
	return t.noteEditIn(t.path(dir, t.tool.layout.Skills, t.editedSkill()))
}

func (t *trial) noteEditIn(location string) error {
	file, err := os.OpenFile(location, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(file, "Edit %d.\n", t.edits)
	return errors.Join(err, file.Close())
}

// withEdit calls do while a source in dir has an edit that is not applied.
func (t *trial) withEdit(dir string, do func() error) error {
	source := t.path(dir, t.tool.layout.Skills, t.editedSkill())
	original, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	if err := os.WriteFile(source, append(slices.Clip(original), "Not applied.\n"...), 0o644); err != nil {
		return err
	}
	return errors.Join(do(), os.WriteFile(source, original, 0o644))
}

// verifyOutput makes sure that the tool did the work: every skill is there, with the latest edit.
func (t *trial) verifyOutput() error { return t.verifySkills(t.path("project", t.tool.output)) }

func (t *trial) verifySkills(output string) error {
	installed := filepath.Join(output, ".claude", "skills")
	found, foundErr := os.ReadDir(installed)
	source, sourceErr := os.ReadFile(t.path("project", t.tool.layout.Skills, t.editedSkill()))
	copied, copiedErr := os.ReadFile(filepath.Join(installed, t.editedSkill()))
	if err := errors.Join(foundErr, sourceErr, copiedErr); err != nil {
		return err
	}
	if len(found) < t.size.Skills() {
		return fmt.Errorf("only %d of %d skills were installed", len(found), t.size.Skills())
	}
	// A tool may rewrite the frontmatter.
	if _, body, _ := bytes.Cut(source, []byte("\n---\n")); !bytes.Contains(copied, bytes.TrimSpace(body)) {
		return fmt.Errorf("the installed %s differs from its source", t.editedSkill())
	}
	return nil
}
