// Command bench times dotpack beside its peers and the floors, in one run, and prints the
// figures and the speed goals as Markdown. bench/run installs the peers and starts it.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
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

const (
	module = "github.com/dotpack/dotpack"
	// peerBudgetDivisor shortens the budget for the peers, which no goal comes close to.
	peerBudgetDivisor = 5
)

type options struct {
	sizes  []workload.Size
	tools  []tool
	cases  []string
	runs   int
	budget time.Duration
	// dotpack is the binary to measure, and baseline the one that its start-up is compared with.
	dotpack, baseline string
	// hosts is an earlier binary. With one, only the cost of hosts is measured.
	hosts string
	// profiles is a folder. With one, dotpack's runs are profiled instead of judged.
	profiles string
}

func (o options) wants(name string) bool { return slices.Contains(o.cases, name) }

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
	if err := opts.locate(ctx, scratch); err != nil {
		return err
	}
	if opts.hosts != "" {
		return measureHosts(ctx, os.Stdout, opts, scratch)
	}

	// The shortest runs go first, before the large workloads leave the disk busy.
	var tables bytes.Buffer
	results := figures{}
	if err := measureSmallCases(ctx, &tables, opts, results, scratch); err != nil {
		return err
	}
	// A failure late in a long run should not cost the figures so far.
	err = measureSizes(ctx, opts, results, scratch)
	if opts.profiles != "" {
		return errors.Join(err, reportProfiles(ctx, os.Stdout, opts))
	}
	if len(results) > 0 {
		report(os.Stdout, opts, results)
	}
	fmt.Print(&tables)
	return err
}

// measureSmallCases measures those that have no size. Some write a table of their own.
func measureSmallCases(ctx context.Context, tables io.Writer, opts options, results figures, scratch string) error {
	newTrial := func(name string) *trial {
		return &trial{options: opts, results: results, base: filepath.Join(scratch, name)}
	}
	for _, c := range []struct {
		name    string
		measure func() error
	}{
		{startUpCase, func() error { return newTrial(startUpCase).startUp(ctx) }},
		{inputsCase, func() error { return measureInputs(ctx, tables, opts.dotpack, opts.runs, scratch) }},
		{bridgeCase, func() error { return measureBridge(ctx, tables, opts.dotpack, opts.runs, scratch) }},
		{largeFileCase, func() error { return newTrial(largeFileCase).largeFile(ctx) }},
	} {
		if !opts.wants(c.name) {
			continue
		}
		if err := c.measure(); err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
	}
	return nil
}

// measureSizes takes dotpack through every size, and then each peer.
func measureSizes(ctx context.Context, opts options, results figures, scratch string) error {
	if !slices.ContainsFunc(sizedTasks, func(t task) bool { return opts.wants(t.name) }) {
		return nil
	}
	for _, tool := range opts.tools {
		for _, size := range opts.sizes {
			t := trial{options: opts, tool: tool, size: size, results: results, base: filepath.Join(scratch, "trial")}
			if tool.name != dotpack {
				// The peers would take many minutes at XL, and no goal compares with them there.
				if size == workload.XL {
					continue
				}
				t.budget /= peerBudgetDivisor
			}
			if err := t.run(ctx); err != nil {
				return fmt.Errorf("%s at %s: %w", tool.name, size, err)
			}
		}
	}
	return nil
}

func parseFlags() (options, error) {
	var opts options
	sizes := flag.String("sizes", "S,M,L,XL", "workload sizes, each ten times the last")
	names := flag.String("tools", "dotpack,rulesync,ruler,chezmoi", "tools to measure")
	cases := flag.String("cases", strings.Join(caseNames(), ","), "cases to measure")
	skipPeers := flag.Bool("skip-peers", false, "measure only dotpack and the floors")
	flag.IntVar(&opts.runs, "runs", 7, "runs of each case")
	flag.DurationVar(&opts.budget, "budget", 20*time.Second, "stop repeating a case after this long; a peer's, sooner")
	flag.StringVar(&opts.dotpack, "dotpack", "", "a binary to measure (default: build this checkout)")
	flag.StringVar(&opts.baseline, "baseline", "", "the binary to compare start-up with; bench/run builds one")
	flag.StringVar(&opts.hosts, "hosts", "", "measure only what more hosts cost, against this earlier binary")
	flag.StringVar(&opts.profiles, "profile", "", "profile dotpack's runs into this new folder, and judge nothing")
	flag.Parse()
	if flag.NArg() > 0 || opts.runs < 1 {
		return opts, errors.New("give only flags, and at least one run; see -help")
	}
	if *skipPeers || opts.profiles != "" || opts.hosts != "" {
		*names = dotpack
	}
	opts.cases = strings.Split(*cases, ",")
	for _, name := range opts.cases {
		if !slices.Contains(caseNames(), name) {
			return opts, fmt.Errorf("unknown case %q; see -help", name)
		}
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

// locate finds the peers on PATH, builds dotpack unless one is given, and makes every path absolute.
func (o *options) locate(ctx context.Context, scratch string) (err error) {
	for _, path := range []*string{&o.dotpack, &o.baseline, &o.hosts, &o.profiles} {
		if *path == "" {
			continue
		}
		if *path, err = filepath.Abs(*path); err != nil {
			return err
		}
	}
	var flags []string
	if o.profiles != "" {
		// An old folder's profiles would be added to the new.
		if err := os.Mkdir(o.profiles, 0o755); err != nil {
			return err
		}
		flags = []string{"-tags", "profile"}
	}
	if o.dotpack == "" {
		o.dotpack = filepath.Join(scratch, dotpack)
		if err := build(ctx, o.dotpack, flags...); err != nil {
			return err
		}
	}
	for i := range o.tools {
		if t := &o.tools[i]; t.name == dotpack {
			t.program = o.dotpack
		} else if t.program, err = exec.LookPath(t.name); err != nil {
			return fmt.Errorf("%w; bench/run installs the peers", err)
		}
	}
	return nil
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
