package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/dotpack/dotpack/internal/testkit/workload"
)

const (
	overlayCount = 50
	// How many times as long as without inputs a check may take, with the stat cache and in a fresh clone.
	allowedWarm, allowedCold = 1.5, 3.0
)

// measureInputs times check on overlays that have inputs, and on the same resources without any overlay.cue.
func measureInputs(ctx context.Context, out io.Writer, program string, runs int, scratch string) error {
	plain := &hostCase{name: "Without inputs", program: program, trial: trial{base: filepath.Join(scratch, "plain")}}
	typed := &hostCase{name: "With inputs", program: program, trial: trial{base: filepath.Join(scratch, "typed")}}
	for _, c := range []*hostCase{plain, typed} {
		err := workload.WriteOverlays(c.trial.path("project"), overlayCount, c == typed)
		if err = errors.Join(err, os.MkdirAll(c.trial.path("home"), 0o755)); err != nil {
			return err
		}
		if err := c.applyAndClone(ctx); err != nil {
			return err
		}
	}
	// A comparison of unlike work would say nothing.
	same := plain.trial.command(".", "diff", "-r", "-x", ".git", "-x", ".dotpack", "-x", "dotpack.cue", "-x", "overlays",
		plain.trial.path("project"), typed.trial.path("project"))
	if err := runAll(ctx, same); err != nil {
		return err
	}
	time.Sleep(settleTime)
	for i := range runs + 1 { // in turn, so that a busy moment slows both
		if err := errors.Join(plain.sample(ctx), typed.sample(ctx)); err != nil {
			return err
		}
		if i == 0 { // that run warmed the stat cache
			plain.cached, plain.bare, typed.cached, typed.bare = nil, nil, nil, nil
		}
	}
	reportInputs(out, plain, typed)
	return nil
}

func reportInputs(out io.Writer, plain, typed *hostCase) {
	fmt.Fprintf(out, "\n`check` with %d overlays: the median of %d runs.\n\n", overlayCount, len(plain.cached))
	printHead(out, "Case", plain.name, typed.name, "Ratio", "Goal", "Result")
	row := func(title string, without, with []figure, allowed float64) {
		base, measured, result := summarize(without).time, summarize(with).time, notMet
		ratio := measured.Seconds() / base.Seconds()
		if ratio <= allowed {
			result = met
		}
		printRow(out, title, duration(base), duration(measured), fmt.Sprintf("%.2f", ratio), fmt.Sprint(allowed), result)
	}
	row("With the stat cache", plain.cached, typed.cached, allowedWarm)
	row("In a fresh clone", plain.bare, typed.bare, allowedCold)
}
