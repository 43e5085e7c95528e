//go:build !manpages

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
)

// The exit codes.
const (
	exitDone      = 0
	exitError     = 1
	exitNotInStep = 2
)

func main() {
	paceCollector()
	os.Exit(run())
}

func run() (code int) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first signal lets a run roll back or end its children; a second one ends it at once.
	context.AfterFunc(ctx, stop)
	// Go would exit with 2 after a panic, which means "not in step".
	defer func() {
		if fault := recover(); fault != nil {
			fmt.Fprintf(os.Stderr, "error: internal fault: %v\n%s", fault, debug.Stack())
			code = exitError
		}
	}()
	a := newApp(os.Stdin, os.Stdout, os.Stderr, os.Environ())
	err := newRootCommand(a).ExecuteContext(ctx)
	a.print.Meter.Clear()
	switch {
	case err == nil:
		return exitDone
	case err == errNotInStep: // joined with another error, it yields to that
		return exitNotInStep
	case errors.Is(err, context.Canceled):
		err = errors.New("interrupted")
	}
	a.print.Error(err)
	return exitError
}
