package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var notInName = regexp.MustCompile(`[^A-Za-z0-9]+`)

// profileName returns where one run writes its profiles: CASE.ROUND, to which dotpack adds .cpu and .allocs.
func (t *trial) profileName(task task, round int) string {
	name := notInName.ReplaceAllString(strings.TrimSpace(task.title+" "+t.size.String()), "-")
	return filepath.Join(t.profiles, fmt.Sprintf("%s.%d", name, round))
}

// reportProfiles prints the costliest functions of each case, over all its runs.
func reportProfiles(ctx context.Context, out io.Writer, opts options) error {
	firsts, err := filepath.Glob(filepath.Join(opts.profiles, "*.0.cpu"))
	if err != nil || len(firsts) == 0 {
		return errors.Join(err, errors.New("no run wrote a profile; a binary for -dotpack needs `-tags profile`, "+
			"and the cases inputs and bridge are not profiled"))
	}
	for _, first := range firsts {
		name := strings.TrimSuffix(first, ".0.cpu")
		runs, _ := filepath.Glob(name + ".*.cpu") // the pattern is as valid as the one above
		fmt.Fprintf(out, "## %s\n\nThe sum of %d runs, without the time of git: `go tool pprof %s.*.cpu`\n\n```text\n",
			filepath.Base(name), len(runs), name)
		cmd := exec.CommandContext(ctx, "go", slices.Concat([]string{"tool", "pprof", "-top", "-cum", "-nodecount=40"},
			runs)...)
		cmd.Stdout, cmd.Stderr = out, os.Stderr
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("go tool pprof: %w", err)
		}
		fmt.Fprint(out, "```\n\n")
	}
	return nil
}
