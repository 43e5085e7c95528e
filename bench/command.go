package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

// command is a program to run with a scratch home and next to no environment.
type command struct {
	argv      []string
	dir, home string
	// log takes its output, and stdin, if set, gives its input. Files cost the timer less than pipes.
	log, stdin string
	// code is the exit code that it must give.
	code int
	// prints is what the end of its output must hold.
	prints string
	// profile, if set, tells a build with the profile tag where to write.
	profile string
}

func (c command) run(ctx context.Context) (figure, error) {
	log, err := os.Create(c.log)
	if err != nil {
		return figure{}, err
	}
	defer log.Close()
	cmd := exec.CommandContext(ctx, c.argv[0], c.argv[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = c.dir, log, log
	cmd.Env = []string{
		"HOME=" + c.home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=bench", "GIT_AUTHOR_EMAIL=bench@example.test",
		"GIT_COMMITTER_NAME=bench", "GIT_COMMITTER_EMAIL=bench@example.test",
		// Otherwise git repacks in the background, while something else is being timed.
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=maintenance.auto", "GIT_CONFIG_VALUE_0=false",
	}
	if c.profile != "" {
		cmd.Env = append(cmd.Env, "DOTPACK_PROFILE="+c.profile)
	}
	if c.stdin != "" {
		stdin, err := os.Open(c.stdin)
		if err != nil {
			return figure{}, err
		}
		defer stdin.Close()
		cmd.Stdin = stdin
	}

	start := time.Now()
	err = cmd.Run()
	elapsed := time.Since(start)
	if cmd.ProcessState == nil {
		return figure{}, err
	}
	if cmd.ProcessState.ExitCode() != c.code {
		return figure{}, fmt.Errorf("%s: %s, want exit status %d\n%s",
			strings.Join(c.argv, " "), cmd.ProcessState, c.code, c.tail())
	}
	if printed := c.tail(); !strings.Contains(printed, c.prints) {
		return figure{}, fmt.Errorf("%s printed %q, want %q", strings.Join(c.argv, " "), printed, c.prints)
	}
	return figure{time: elapsed, memory: peakMemory(cmd.ProcessState), runs: 1}, nil
}

func (c command) printing(text string) command {
	c.prints = text
	return c
}

func (c command) exiting(code int) command {
	c.code, c.prints = code, ""
	return c
}

// tail returns the end of what the last run printed.
func (c command) tail() string {
	log, err := os.Open(c.log)
	if err != nil {
		return err.Error()
	}
	defer log.Close()
	_, _ = log.Seek(-2000, io.SeekEnd) // fails, and stays at the start, if the log is shorter
	data, _ := io.ReadAll(log)
	return string(data)
}

func runAll(ctx context.Context, commands ...command) error {
	for _, c := range commands {
		if _, err := c.run(ctx); err != nil {
			return err
		}
	}
	return nil
}
