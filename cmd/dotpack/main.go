//go:build !manpages

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/dotpack/dotpack/internal/report"
)

// The exit codes.
const (
	exitDone      = 0
	exitError     = 1
	exitNotInStep = 2
	exitNoReader  = 141 // what a shell reports for a program that SIGPIPE ends
)

func main() {
	if words, isCalled := bridgeWords(os.Args[1:]); isCalled {
		os.Exit(runBridge(words))
	}
	paceCollector()
	os.Exit(profiled(run))
}

func runBridge(words []string) int {
	a := newApp(os.Stdin, os.Stdout, os.Stderr, os.Environ())
	if err := a.bridge(context.Background(), words); err != nil {
		a.print.Error(err)
		return exitError
	}
	return exitDone
}

func run() (code int) {
	ctx, interrupt := interruptible()
	defer interrupt(nil)
	// Go would exit with 2 after a panic, which means "not in step".
	defer func() {
		if fault := recover(); fault != nil {
			fmt.Fprint(os.Stderr, report.Escape(fmt.Sprintf("error: internal fault: %v\n%s", fault, debug.Stack())))
			code = exitError
		}
	}()
	a := newApp(os.Stdin, os.Stdout, os.Stderr, os.Environ())
	a.print.Out, a.print.Err = watchedOutput{os.Stdout, interrupt}, watchedOutput{os.Stderr, interrupt}
	err := newRootFor(a, os.Args[1:]).ExecuteContext(ctx)
	a.print.Meter.Clear()
	switch {
	case context.Cause(ctx) == errNoReader && (err == nil || err == errNotInStep || errors.Is(err, context.Canceled)):
		return exitNoReader
	case err == nil:
		return exitDone
	case err == errNotInStep: // if it is joined with another error, that one decides
		return exitNotInStep
	case errors.Is(err, context.Canceled):
		err = errors.New("interrupted")
	}
	a.print.Error(err)
	return exitError
}
