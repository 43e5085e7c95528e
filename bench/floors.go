package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// gitStatus is the floor of the checks. It takes no lock, so its time never includes writing the index.
func (t *trial) gitStatus(verify func(printed string) error) timed {
	status := t.command("project", "git", "--no-optional-locks", "status", "--porcelain")
	return timed{who: floor, command: status, verify: func() error { return verify(status.tail()) }}
}

func verifyClean(status string) error {
	if status != "" {
		return fmt.Errorf("a run with nothing to do changed files:\n%s", status)
	}
	return nil
}

// copyOutput is the floor of a first apply: a copy of what it added to the repository, the hosts' files and the ledger.
func (t *trial) copyOutput(ctx context.Context) timed {
	copying := t.command("project", "xargs", "-0", "cp", "-r", "-t", t.path("copy"))
	copying.stdin = t.path("outputs")
	prepare := func() error {
		top, topErr := os.ReadDir(t.path("project"))
		ledger, ledgerErr := os.ReadDir(t.path("project", ".dotpack"))
		sources, _, _ := strings.Cut(t.tool.layout.Skills, "/")
		var list []byte
		for _, entry := range top {
			if !slices.Contains([]string{".git", ".dotpack", "dotpack.cue", sources}, entry.Name()) {
				list = append(list, entry.Name()+"\x00"...)
			}
		}
		for _, entry := range ledger {
			if entry.Name() != "local" {
				list = append(list, ".dotpack/"+entry.Name()+"\x00"...)
			}
		}
		return errors.Join(topErr, ledgerErr, os.WriteFile(copying.stdin, list, 0o644), t.renew("copy"),
			runAll(ctx, t.command(".", "sync")))
	}
	verify := func() error { return t.verifySkills(t.path("copy")) }
	return timed{who: floor, command: copying, prepare: prepare, verify: verify}
}

// hashFiles is the floor of a check in a fresh clone: hashing every tracked file, on one core.
func (t *trial) hashFiles(ctx context.Context) (timed, error) {
	list := t.command("clone", "git", "ls-files") // the workload's names need no quotes
	list.log = t.path("files")
	hash := t.command("clone", "xargs", "sha256sum")
	hash.stdin = list.log
	verify := func() error {
		files, filesErr := countLines(list.log)
		hashes, hashesErr := countLines(hash.log)
		if files != hashes || files == 0 {
			return fmt.Errorf("%d hashes for %d files", hashes, files)
		}
		return errors.Join(filesErr, hashesErr)
	}
	return timed{who: floor, command: hash, verify: verify}, runAll(ctx, list)
}

func countLines(location string) (int, error) {
	file, err := os.Open(location)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	count, lines := 0, bufio.NewScanner(file)
	for lines.Scan() {
		count++
	}
	return count, lines.Err()
}

// warmCheck is the floor of a small apply. It runs in the clone, so that neither changes what the other has cached.
func (t *trial) warmCheck(ctx context.Context) (timed, error) {
	warm := timed{who: floor, command: t.toolCommand("clone", t.tool.check).printing(inStep)}
	if err := t.clone(ctx); err != nil {
		return warm, err
	}
	// Only an apply that changes something makes the folder that holds the caches.
	if err := errors.Join(t.editIn("clone"), runAll(ctx, t.toolCommand("clone", t.tool.apply))); err != nil {
		return warm, err
	}
	time.Sleep(settleTime)
	// A cold check here would make any apply look fast.
	warm.prepare = func() error {
		if caches, _ := filepath.Glob(t.path("clone", ".dotpack", "local", "stat-*")); len(caches) == 0 {
			return errors.New("the check that should be warm has no stat cache")
		}
		return nil
	}
	return warm, runAll(ctx, warm.command, warm.command)
}
