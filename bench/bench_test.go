package main

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dotpack/dotpack/internal/testkit/workload"
)

func TestSummaryIsMedianTimeAndPeakMemory(t *testing.T) {
	samples := []figure{{time: 90, memory: 1}, {time: 10, memory: 7}, {time: 20, memory: 2}, {time: 30, memory: 3}}
	if got, want := summarize(samples), (figure{time: 25, memory: 7, runs: 4}); got != want {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func TestGoalsAreJudged(t *testing.T) {
	took := func(ms time.Duration, memory float64) figure { return figure{ms * time.Millisecond, memory, 1} }
	got := map[string]string{}
	for _, g := range goals(figures{
		{dotpack, check, workload.L}:       took(100, 99),
		{rulesync, check, workload.L}:      took(4900, 500),
		{chezmoi, check, workload.L}:       took(101, 50),
		{floor, check, workload.L}:         took(40, 5),
		{dotpack, check, workload.XL}:      took(1000, 1100),
		{dotpack, noneStaged, workload.L}:  took(149, 63),
		{floor, noneStaged, workload.L}:    took(100, 5),
		{dotpack, oneStaged, workload.L}:   took(151, 64),
		{floor, oneStaged, workload.L}:     took(100, 5),
		{dotpack, freshCheck, workload.L}:  took(121, 100),
		{floor, freshCheck, workload.L}:    took(100, 5),
		{dotpack, oneChange, workload.L}:   took(100, 70),
		{floor, oneChange, workload.L}:     took(34, 5),
		{dotpack, oneChange, workload.XL}:  took(1090, 700),
		{dotpack, firstApply, workload.L}:  took(201, 70),
		{floor, firstApply, workload.L}:    took(100, 5),
		{dotpack, firstApply, workload.XL}: took(2300, 700),
		{dotpack, largeApply, noSize}:      took(500, 199),
		{dotpack, largeRevert, noSize}:     took(500, 200),
		{dotpack, startVersion, noSize}:    took(109, 20),
		{floor, startVersion, noSize}:      took(100, 20),
		{dotpack, startCheck, noSize}:      took(111, 20),
		{floor, startCheck, noSize}:        took(100, 20),
	}) {
		got[g.subject+": "+g.aim] = g.result
	}
	for name, want := range map[string]string{
		"check, at L: 50 times faster than rulesync (check)":                                     notMet,
		"check, at L: faster than chezmoi (check)":                                               met,
		"check, at L: within 3 times `git status`":                                               met,
		"check, at L: under 100 MiB":                                                             met,
		"check, at XL: at most 11 times the time and memory of L":                                notMet,
		"check --staged, nothing staged, at L: within 1.5 times `git status`":                    met,
		"check --staged, nothing staged, at L: under 64 MiB":                                     met,
		"check --staged, one resource, at L: within 1.5 times `git status`":                      notMet,
		"check --staged, one resource, at L: under 64 MiB":                                       notMet,
		"check, fresh clone, at L: within 1.2 times `sha256sum`":                                 notMet,
		"check, fresh clone, at L: under 100 MiB":                                                notMet,
		"apply, one changed file, at L: within 3 times a warm `check`":                           met,
		"apply, one changed file, at L: under 64 MiB":                                            notMet,
		"apply, one changed file, at L: 30 times faster than rulesync (apply, one changed file)": notMeasured,
		"apply, one changed file, at XL: at most 11 times the time and memory of L":              met,
		"first apply, at L: within 2 times `cp -r`":                                              notMet,
		"first apply, at XL: at most 11 times the time and memory of L":                          notMet,
		"apply, one server in a 20 MB file: under 200 MiB":                                       met,
		"revert, one server in a 20 MB file: under 200 MiB":                                      notMet,
		"start-up, version: within 1.1 times the baseline":                                       met,
		"start-up, warm check at S: within 1.1 times the baseline":                               notMet,
	} {
		if got[name] != want {
			t.Errorf("%s: %q, want %q", name, got[name], want)
		}
	}
}

func TestCasesTakeTurnsAndEachRunIsVerified(t *testing.T) {
	tr := trial{options: options{runs: 2, budget: time.Hour}, base: t.TempDir(), results: figures{}}
	var order []string
	var verdict error
	noted := func(who string) timed {
		return timed{
			who: who, command: tr.command(".", "git", "--version"),
			prepare: func() error { order = append(order, who); return nil },
			verify:  func() error { return verdict },
		}
	}
	err := tr.measure(t.Context(), check, noted(dotpack), noted(floor))
	if err != nil || !slices.Equal(order, []string{dotpack, floor, dotpack, floor}) {
		t.Errorf("the order was %v (%v)", order, err)
	}
	if got := tr.results[key{floor, check, noSize}]; got.runs != 2 {
		t.Errorf("the floor's figure is %#v", got)
	}
	verdict = errors.New("nothing was done")
	if err := tr.measure(t.Context(), check, noted(dotpack)); !errors.Is(err, verdict) {
		t.Errorf("a run without its effect gave %v", err)
	}
}

func TestAWrongExitCodeOrOutputIsAnError(t *testing.T) {
	dir := t.TempDir()
	failing := command{argv: []string{"git", "--no-such-flag"}, dir: dir, home: dir, log: filepath.Join(dir, "log")}
	if _, err := failing.run(t.Context()); err == nil || !strings.Contains(err.Error(), "usage: git") {
		t.Errorf("a failure gave %v", err)
	}
	silent := failing
	silent.argv = []string{"git", "--version"}
	if _, err := silent.printing("git version").run(t.Context()); err != nil {
		t.Error(err)
	}
	if _, err := silent.printing(inStep).run(t.Context()); err == nil {
		t.Error("the wrong output gave no error")
	}
	passing := failing
	passing.argv, passing.code = []string{"git", "--version"}, 2
	if _, err := passing.run(t.Context()); err == nil {
		t.Error("success where drift was due gave no error")
	}
}

func TestMissingOrStaleOutputIsAnError(t *testing.T) {
	idle := tool{layout: workload.Ruler}
	tr := trial{tool: idle, size: workload.S, base: filepath.Join(t.TempDir(), "trial")}
	if err := idle.layout.Write(tr.path("project"), tr.size); err != nil {
		t.Fatal(err)
	}
	if err := tr.verifyOutput(); err == nil {
		t.Error("missing output passed")
	}
	tr.tool.output = "out"
	installed := workload.Ruler
	installed.Skills = ".claude/skills"
	if err := installed.Write(tr.path("project", "out"), tr.size); err != nil || tr.verifyOutput() != nil {
		t.Fatalf("complete output failed: %v, %v", err, tr.verifyOutput())
	}
	if err := tr.edit(); err != nil || tr.verifyOutput() == nil {
		t.Errorf("stale output passed (%v)", err)
	}
}
