package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/dotpack/dotpack/internal/testkit/workload"
)

const (
	builtInHosts = 30
	ownHosts     = 20
	// hostRounds multiplies -runs, since a run here takes only milliseconds.
	hostRounds = 15
	// allowedGrowth is how much slower than the baseline check may be with builtInHosts.
	allowedGrowth = 1.10

	leastDefinition = "version: 1\nskill: project: \".heron/skills\"\nmemory: project: \"AGENTS.md\"\n"
)

// hostCase is one program with a project of its own, at the small workload.
type hostCase struct {
	name    string
	program string
	// define, if set, returns the definition of the project's host with that number.
	define       func(number int) (string, error)
	trial        trial
	cached, bare []figure // with and without the stat cache
}

// measureHosts times check with more hosts. The cases take turns, so that a busy machine slows them alike.
func measureHosts(ctx context.Context, out io.Writer, opts options, scratch string) error {
	baseline, current := opts.hosts, opts.dotpack
	widened := filepath.Join(scratch, "widened")
	names, err := buildWithMoreHosts(ctx, widened)
	if err != nil {
		return err
	}
	printed := func(number int) (string, error) {
		c := command{argv: []string{current, "hosts", names[number%len(names)], "--format=cue"}, dir: scratch, home: scratch}
		c.log = filepath.Join(scratch, "definition")
		_, err := c.run(ctx)
		data, readErr := os.ReadFile(c.log)
		return string(data), errors.Join(err, readErr)
	}
	least := func(int) (string, error) { return leastDefinition, nil }
	cases := []*hostCase{
		{name: "baseline", program: baseline},
		{name: fmt.Sprintf("%d hosts built in", builtInHosts), program: widened},
		{name: "as it is", program: current},
		{name: fmt.Sprintf("with %d least definitions", ownHosts), program: current, define: least},
		{name: fmt.Sprintf("with %d whole definitions", ownHosts), program: current, define: printed},
	}
	for i, c := range cases {
		c.trial = trial{base: filepath.Join(scratch, fmt.Sprint("case", i))}
		if err := c.prepare(ctx); err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
	}
	time.Sleep(settleTime)
	for range opts.runs * hostRounds {
		for _, c := range cases {
			if err := c.sample(ctx); err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
		}
	}
	reportHosts(out, cases)
	return nil
}

var (
	topLevelName = regexp.MustCompile(`(?m)(^var |RegisterDefined\(|Plugin: +)(host|definition|plugin|bridgedPlugin)\b`)
	hostName     = regexp.MustCompile(`(?m)^\tName: +"([^"]+)"`)
)

// buildWithMoreHosts builds dotpack with renamed copies of the generated tables, and returns the real hosts' names.
func buildWithMoreHosts(ctx context.Context, program string) ([]string, error) {
	dir, err := exec.CommandContext(ctx, "go", "list", "-f", "{{.Dir}}", module+"/adapters").Output()
	if err != nil {
		return nil, err
	}
	tables, _ := filepath.Glob(filepath.Join(strings.TrimSpace(string(dir)), "*", "host_gen.go"))
	if len(tables) == 0 {
		return nil, errors.New("found no generated host")
	}
	var names []string
	added := map[string]string{}
	for i := range max(builtInHosts, len(tables)) {
		table := tables[i%len(tables)]
		source, err := os.ReadFile(table)
		if err != nil {
			return nil, err
		}
		if i < len(tables) {
			names = append(names, string(hostName.FindSubmatch(source)[1]))
			continue
		}
		location := fmt.Sprintf("%s-%d.go", program, i)
		added[filepath.Join(filepath.Dir(table), filepath.Base(location))] = location
		if err := os.WriteFile(location, []byte(renamedTable(string(source), i)), 0o644); err != nil {
			return nil, err
		}
	}
	overlay, err := json.Marshal(struct{ Replace map[string]string }{added})
	if err = errors.Join(err, os.WriteFile(program+".json", overlay, 0o644)); err != nil {
		return nil, err
	}
	if err := build(ctx, program, "-overlay", program+".json"); err != nil {
		return nil, err
	}
	return names, countHosts(ctx, program)
}

// renamedTable returns a generated file that can stand beside the original, and registers another host.
func renamedTable(source string, number int) string {
	suffix := fmt.Sprint(number)
	source = topLevelName.ReplaceAllString(source, "${1}${2}"+suffix)
	source = strings.Replace(source, ", definition)", ", definition"+suffix+")", 1)
	source = hostName.ReplaceAllString(source, "\tName: \"copy-"+suffix+"\"")
	return regexp.MustCompile(`(?m)^\tCanonical: .*$`).ReplaceAllString(source, "")
}

func countHosts(ctx context.Context, program string) error {
	c := command{argv: []string{program, "hosts", "--format=json"}, dir: filepath.Dir(program), log: program + ".hosts"}
	_, err := c.run(ctx)
	data, readErr := os.ReadFile(c.log)
	var listed struct{ Hosts []json.RawMessage }
	if err = errors.Join(err, readErr, json.Unmarshal(data, &listed)); err == nil && len(listed.Hosts) < builtInHosts {
		return fmt.Errorf("the build has %d hosts, not %d", len(listed.Hosts), builtInHosts)
	}
	return err
}

func (c *hostCase) prepare(ctx context.Context) error {
	t := &c.trial
	err := errors.Join(os.MkdirAll(t.path("home"), 0o755), workload.Dotpack.Write(t.path("project"), workload.S))
	if err != nil {
		return err
	}
	for i := 0; c.define != nil && i < ownHosts; i++ {
		definition, err := c.define(i)
		file := t.path("project", ".agents", "hosts", fmt.Sprintf("own-%d.cue", i))
		err = errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(definition), 0o644))
		if err != nil {
			return err
		}
	}
	return c.applyAndClone(ctx)
}

func (c *hostCase) applyAndClone(ctx context.Context) error {
	t := &c.trial
	return runAll(ctx,
		t.command("project", "git", "init", "--quiet"),
		t.command("project", c.program, "apply"),
		t.command("project", "git", "add", "--all"),
		t.command("project", "git", "commit", "--quiet", "--message=workload"),
		t.command(".", "git", "clone", "--quiet", "project", "clone"), // which has no folder for the stat cache
	)
}

func (c *hostCase) sample(ctx context.Context) error {
	cached, err := c.trial.command("project", c.program, "check").printing(inStep).run(ctx)
	bare, bareErr := c.trial.command("clone", c.program, "check").printing(inStep).run(ctx)
	c.cached, c.bare = append(c.cached, cached), append(c.bare, bare)
	return errors.Join(err, bareErr)
}

// reportHosts takes the first case for the baseline, and judges the second.
func reportHosts(out io.Writer, cases []*hostCase) {
	growth := func(samples, base []figure) float64 {
		return summarize(samples).time.Seconds() / summarize(base).time.Seconds()
	}
	cell := func(samples, base []figure) string {
		return fmt.Sprintf("%s, %+.0f%%", duration(summarize(samples).time), 100*(growth(samples, base)-1))
	}
	base, judged := cases[0], cases[1]
	fmt.Fprintf(out, "`check` at S: the median of %d runs, and its change from the baseline.\n\n", len(base.cached))
	printHead(out, "Case", "With the stat cache", "In a fresh clone")
	for _, c := range cases {
		printRow(out, c.name, cell(c.cached, base.cached), cell(c.bare, base.bare))
	}
	result := notMet
	if max(growth(judged.cached, base.cached), growth(judged.bare, base.bare)) <= allowedGrowth {
		result = met
	}
	fmt.Fprintf(out, "\nWith %s, within %.0f%% of the baseline: %s\n", judged.name, 100*(allowedGrowth-1), result)
}
