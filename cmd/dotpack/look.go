package main

import (
	"context"
	"io"
	"slices"

	"github.com/dotpack/dotpack/internal/command/projects"
	"github.com/dotpack/dotpack/internal/report"
)

// betweenRuns repeats show until no run has changed a project meanwhile, and prints only what its last call did.
func (a *app) betweenRuns(ctx context.Context, all projects.Projects, show func(*report.Printer) error) error {
	opened := make([]projects.Project, len(all))
	for i, p := range all {
		opened[i] = *p
	}
	var delayed []func()
	printer := *a.print
	printer.Out, printer.Err = delayedOutput{a.print.Out, &delayed}, delayedOutput{a.print.Err, &delayed}
	read := func() error {
		delayed = nil
		for i, p := range all {
			*p = opened[i]
		}
		return show(&printer)
	}
	for _, p := range opened {
		if inner := read; p.Workspace != nil {
			read = func() error { return p.Workspace.Look(ctx, inner) }
		}
	}
	err := read()
	a.print.Meter.Clear()
	for _, write := range delayed {
		write()
	}
	return err
}

// delayedOutput puts writes off, and keeps their order across stdout and stderr.
type delayedOutput struct {
	to      io.Writer
	delayed *[]func()
}

func (h delayedOutput) Write(data []byte) (int, error) {
	kept := slices.Clone(data)
	*h.delayed = append(*h.delayed, func() { _, _ = h.to.Write(kept) }) // the printer reports no failed write either
	return len(data), nil
}
