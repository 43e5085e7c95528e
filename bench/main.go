// Command bench times dotpack beside its peers and the floors, in one run, and prints the
// figures and the speed goals as Markdown. bench/run installs the peers and starts it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/dotpack/dotpack/internal/testkit/workload"
)

const module = "github.com/dotpack/dotpack"

type options struct {
	sizes   []workload.Size
	tools   []tool
	runs    int
	budget  time.Duration
	dotpack string
	// baseline is an earlier binary. With one, only the cost of hosts is measured.
	baseline string
	// onlyBridge leaves out all but the cost of a bridged call.
	onlyBridge bool
	// onlyInputs leaves out all but the cost of overlay.cue.
	onlyInputs bool
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() error {
	opts, err := parseFlags()
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	scratch, err := os.MkdirTemp("", "dotpack-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if opts.baseline != "" {
		return measureHosts(ctx, os.Stdout, opts, scratch)
	}
	if opts.onlyBridge || opts.onlyInputs {
		program, err := locate(ctx, dotpack, opts.dotpack, scratch)
		if err != nil {
			return err
		}
		if opts.onlyInputs {
			return measureInputs(ctx, os.Stdout, program, opts.runs, scratch)
		}
		return measureBridge(ctx, os.Stdout, program, opts.runs, scratch)
	}
	for i := range opts.tools {
		if opts.tools[i].program, err = locate(ctx, opts.tools[i].name, opts.dotpack, scratch); err != nil {
			return err
		}
	}

	results := figures{}
	for _, size := range opts.sizes {
		for _, tool := range opts.tools {
			// The peers would take many minutes at XL, and no goal compares with them there.
			if size == workload.XL && tool.name != dotpack {
				continue
			}
			t := trial{options: opts, tool: tool, size: size, results: results, base: filepath.Join(scratch, "trial")}
			if err := t.run(ctx); err != nil {
				return fmt.Errorf("%s at %s: %w", tool.name, size, err)
			}
		}
	}
	report(os.Stdout, opts, results)
	if i := slices.IndexFunc(opts.tools, func(t tool) bool { return t.name == dotpack }); i >= 0 {
		fmt.Println()
		if err := measureInputs(ctx, os.Stdout, opts.tools[i].program, opts.runs, scratch); err != nil {
			return err
		}
		fmt.Println()
		return measureBridge(ctx, os.Stdout, opts.tools[i].program, opts.runs, scratch)
	}
	return nil
}

func parseFlags() (options, error) {
	var opts options
	sizes := flag.String("sizes", "S,M,L,XL", "workload sizes, each ten times the last")
	names := flag.String("tools", "dotpack,rulesync,ruler,chezmoi", "tools to measure")
	skipPeers := flag.Bool("skip-peers", false, "measure only dotpack and the floors")
	flag.IntVar(&opts.runs, "runs", 7, "runs of each case")
	flag.DurationVar(&opts.budget, "budget", 20*time.Second, "stop repeating a case after this long")
	flag.StringVar(&opts.dotpack, "dotpack", "", "a binary to measure (default: build this checkout)")
	flag.StringVar(&opts.baseline, "hosts", "", "measure only what more hosts cost, against this earlier binary")
	flag.BoolVar(&opts.onlyBridge, "bridge", false, "measure only what a bridged call costs")
	flag.BoolVar(&opts.onlyInputs, "inputs", false, "measure only what overlays with inputs cost")
	flag.Parse()
	if flag.NArg() > 0 || opts.runs < 1 {
		return opts, errors.New("give only flags, and at least one run; see -help")
	}
	if *skipPeers {
		*names = dotpack
	}
	for name := range strings.SplitSeq(*sizes, ",") {
		size, err := workload.ParseSize(name)
		if err != nil {
			return opts, err
		}
		opts.sizes = append(opts.sizes, size)
	}
	for name := range strings.SplitSeq(*names, ",") {
		i := slices.IndexFunc(tools, func(t tool) bool { return t.name == name })
		if i < 0 {
			return opts, fmt.Errorf("unknown tool %q; see -help", name)
		}
		opts.tools = append(opts.tools, tools[i])
	}
	return opts, nil
}

// locate finds a peer on PATH, and builds dotpack as a release would unless one is given.
func locate(ctx context.Context, name, given, scratch string) (string, error) {
	if name != dotpack {
		program, err := exec.LookPath(name)
		if err != nil {
			return "", fmt.Errorf("%w; bench/run installs the peers", err)
		}
		return program, nil
	}
	if given != "" {
		return filepath.Abs(given)
	}
	program := filepath.Join(scratch, dotpack)
	return program, build(ctx, program)
}

func build(ctx context.Context, program string, flags ...string) error {
	args := slices.Concat([]string{"build", "-o", program}, flags, []string{module + "/cmd/dotpack"})
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("building dotpack: %w", err)
	}
	return nil
}
