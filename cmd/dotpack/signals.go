//go:build !manpages

package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"
)

// errNoReader is why a command ends when its output has nowhere to go, as in `dotpack plan | head`.
var errNoReader = errors.New("the output's reader has gone")

// interruptible returns a context that ends on Ctrl-C, on SIGTERM and when the terminal closes,
// so that a run can roll back and end its children. A second Ctrl-C or SIGTERM ends the process at once.
func interruptible() (context.Context, context.CancelCauseFunc) {
	ctx, cancel := context.WithCancelCause(context.Background())
	impatient, hangup := make(chan os.Signal, 1), make(chan os.Signal, 1)
	signal.Notify(impatient, os.Interrupt, syscall.SIGTERM)
	// A terminal and its shell each send one, so a second hangup does not end the process. Under nohup it stays ignored.
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(hangup, syscall.SIGHUP)
	}
	// A write to a closed pipe fails, instead of ending the process. Children would inherit an ignored signal.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		select {
		case <-impatient:
		case <-hangup:
		case <-ctx.Done():
		}
		signal.Stop(impatient)
		cancel(nil)
	}()
	return ctx, cancel
}

// watchedOutput interrupts the command when its reader goes.
type watchedOutput struct {
	io.Writer
	interrupt context.CancelCauseFunc
}

func (w watchedOutput) Write(data []byte) (int, error) {
	n, err := w.Writer.Write(data)
	if errors.Is(err, syscall.EPIPE) {
		w.interrupt(errNoReader)
	}
	return n, err
}
