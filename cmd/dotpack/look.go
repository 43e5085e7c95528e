package main

import (
	"context"
	"io"
	"slices"

	"github.com/dotpack/dotpack/internal/command/projects"
	"github.com/dotpack/dotpack/internal/report"
)

// betweenRuns repeats show until no run has changed one of the projects meanwhile, and prints only what its last call did.
func (a *app) betweenRuns(ctx context.Context, all projects.Projects, show func(*report.Printer) error) error {
	opened := make([]projects.Project, len(all))
	for i, p := range all {
		opened[i] = *p
	}
	var held []func()
	printer := *a.print
	printer.Out, printer.Err = heldOutput{a.print.Out, &held}, heldOutput{a.print.Err, &held}
	read := func() error {
		held = nil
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
	for _, write := range held {
		write()
	}
	return err
}

// heldOutput puts writes off, and keeps their order across stdout and stderr.
type heldOutput struct {
	to   io.Writer
	held *[]func()
}

func (h heldOutput) Write(data []byte) (int, error) {
	kept := slices.Clone(data)
	*h.held = append(*h.held, func() { _, _ = h.to.Write(kept) }) // the printer reports no failed write either
	return len(data), nil
}
