package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dotpack/dotpack/internal/testkit/workload"
)

// settleTime is the wait before a stat cache is warmed: these, git's too, distrust a file about as new as they are.
const settleTime = 3 * time.Second

// trial takes one tool through every task at one size.
type trial struct {
	options
	tool    tool
	size    workload.Size
	base    string
	results figures
	edits   int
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

func (t *trial) run(ctx context.Context) error {
	defer os.RemoveAll(t.base)
	steps := []func(context.Context) error{t.firstApply, t.inStep, t.oneChange}
	if t.tool.name == dotpack {
		steps = []func(context.Context) error{t.firstApply, t.commit, t.inStep, t.gitStatus, t.freshClone, t.oneChange}
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (t *trial) firstApply(ctx context.Context) error {
	err := t.measure(ctx, t.tool.name, firstApply, t.toolCommand("project", t.tool.apply), func() error {
		err := errors.Join(os.RemoveAll(t.base), os.MkdirAll(t.path("home"), 0o755), os.MkdirAll(t.path("output"), 0o755))
		if err = errors.Join(err, t.tool.layout.Write(t.path("project"), t.size)); err != nil {
			return err
		}
		// Flushing now keeps a tool that syncs from paying for the sources' writes.
		return runAll(ctx, t.command("project", "git", "init", "--quiet"), t.command("project", "sync"))
	})
	if err != nil {
		return err
	}
	return t.verifyOutput()
}

func (t *trial) commit(ctx context.Context) error {
	time.Sleep(settleTime)
	return runAll(ctx,
		t.command("project", "git", "add", "--all"),
		t.command("project", "git", "commit", "--quiet", "--message=workload"),
	)
}

// inStep measures the tasks that find nothing to do. For dotpack, one untimed run of each warms the stat cache.
func (t *trial) inStep(ctx context.Context) error {
	for _, task := range []task{check, idleApply} {
		args := t.tool.apply
		if task == check {
			args = t.tool.check
		}
		if args == nil {
			continue
		}
		cmd := t.toolCommand("project", args)
		if t.tool.name == dotpack {
			if err := runAll(ctx, cmd); err != nil {
				return err
			}
		}
		if err := t.measure(ctx, t.tool.name, task, cmd, nil); err != nil {
			return err
		}
	}
	return nil
}

func (t *trial) gitStatus(ctx context.Context) error {
	status := t.command("project", "git", "status", "--porcelain")
	if err := errors.Join(runAll(ctx, status), t.measure(ctx, floor, check, status, nil)); err != nil {
		return err
	}
	if changed := status.tail(); changed != "" {
		return fmt.Errorf("a run with nothing to do changed files:\n%s", changed)
	}
	return nil
}

// freshClone measures check without a stat cache, and the floors that need the committed tree.
func (t *trial) freshClone(ctx context.Context) error {
	list := t.command("clone", "git", "ls-files", "-z")
	list.log = t.path("files")
	clone := t.command(".", "git", "clone", "--quiet", "project", "clone")
	if err := runAll(ctx, clone, list, t.command(".", "sync")); err != nil {
		return err
	}
	dropCache := func() error { return os.RemoveAll(t.path("clone", ".dotpack", "local")) }
	if err := t.measure(ctx, dotpack, freshCheck, t.toolCommand("clone", t.tool.check), dropCache); err != nil {
		return err
	}
	hash := t.command("clone", "xargs", "-0", "sha256sum")
	hash.stdin = list.log
	if err := t.measure(ctx, floor, freshCheck, hash, nil); err != nil {
		return err
	}
	return t.copyOutput(ctx)
}

// copyOutput times a copy of what apply added to the repository: the hosts' files and the ledger.
func (t *trial) copyOutput(ctx context.Context) error {
	entries, err := os.ReadDir(t.path("clone"))
	if err != nil {
		return err
	}
	sources, _, _ := strings.Cut(t.tool.layout.Skills, "/")
	argv := []string{"cp", "-r"}
	for _, entry := range entries {
		if !slices.Contains([]string{".git", "dotpack.cue", sources}, entry.Name()) {
			argv = append(argv, entry.Name())
		}
	}
	target := t.path("copy")
	return t.measure(ctx, floor, firstApply, t.command("clone", append(argv, target)...), func() error {
		return errors.Join(os.RemoveAll(target), os.Mkdir(target, 0o755), runAll(ctx, t.command(".", "sync")))
	})
}

func (t *trial) oneChange(ctx context.Context) error {
	// A check that misses an edit would be fast for the wrong reason.
	if t.tool.check != nil {
		drift := t.toolCommand("project", t.tool.check)
		drift.code = t.tool.driftCode
		if err := errors.Join(t.edit(), runAll(ctx, drift)); err != nil {
			return err
		}
	}
	if err := t.measure(ctx, t.tool.name, oneChange, t.toolCommand("project", t.tool.apply), t.edit); err != nil {
		return err
	}
	return t.verifyOutput()
}

const editedSkill = "skill-0007/SKILL.md"

func (t *trial) edit() error {
	file, err := os.OpenFile(t.path("project", t.tool.layout.Skills, editedSkill), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	t.edits++
	_, err = fmt.Fprintf(file, "Edit %d.\n", t.edits)
	return errors.Join(err, file.Close())
}

// verifyOutput makes sure that the tool did the work: every skill is there, with the latest edit.
func (t *trial) verifyOutput() error {
	sources, installed := t.path("project", t.tool.layout.Skills), t.path("project", t.tool.output, ".claude", "skills")
	wanted, wantedErr := os.ReadDir(sources)
	found, foundErr := os.ReadDir(installed)
	source, sourceErr := os.ReadFile(filepath.Join(sources, editedSkill))
	copied, copiedErr := os.ReadFile(filepath.Join(installed, editedSkill))
	if err := errors.Join(wantedErr, foundErr, sourceErr, copiedErr); err != nil {
		return err
	}
	if len(found) < len(wanted) {
		return fmt.Errorf("only %d of %d skills were installed", len(found), len(wanted))
	}
	// A tool may rewrite the frontmatter.
	if _, body, _ := bytes.Cut(source, []byte("\n---\n")); !bytes.Contains(copied, bytes.TrimSpace(body)) {
		return fmt.Errorf("the installed %s differs from its source", editedSkill)
	}
	return nil
}

// measure repeats cmd, each time after an untimed prepare, and records the median time and the highest memory.
func (t *trial) measure(ctx context.Context, who string, task task, cmd command, prepare func() error) error {
	var samples []figure
	for start := time.Now(); len(samples) == 0 || len(samples) < t.runs && time.Since(start) < t.budget; {
		if prepare != nil {
			if err := prepare(); err != nil {
				return err
			}
		}
		sample, err := cmd.run(ctx)
		if err != nil {
			return err
		}
		samples = append(samples, sample)
	}
	result := summarize(samples)
	t.results[key{who, task, t.size}] = result
	fmt.Fprintf(os.Stderr, "%-2s %-8s %-23s %s\n", t.size, who, task, result)
	return nil
}
