package main

import (
	"path/filepath"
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
		{dotpack, check, workload.L}:      took(100, 99),
		{rulesync, check, workload.L}:     took(4900, 500),
		{chezmoi, check, workload.L}:      took(101, 50),
		{floor, check, workload.L}:        took(40, 5),
		{dotpack, check, workload.XL}:     took(1100, 1300),
		{dotpack, freshCheck, workload.L}: took(210, 100),
		{floor, freshCheck, workload.L}:   took(100, 5),
		{dotpack, oneChange, workload.L}:  took(100, 50),
		{dotpack, oneChange, workload.XL}: took(1100, 500),
	}) {
		got[g.subject+": "+g.aim] = g.result
	}
	for name, want := range map[string]string{
		"check, at L: 50 times faster than rulesync (check)":                                     notMet,
		"check, at L: faster than chezmoi (check)":                                               met,
		"check, at L: within 3 times `git status`":                                               met,
		"check, at L: under 100 MiB":                                                             met,
		"check, at XL: at most 12 times the time and memory of L":                                notMet,
		"check, fresh clone, at L: within 2 times `sha256sum`":                                   notMet,
		"check, fresh clone, at L: under 100 MiB":                                                notMet,
		"apply, one changed file, at L: 30 times faster than rulesync (apply, one changed file)": notMeasured,
		"apply, one changed file, at XL: at most 12 times the time and memory of L":              met,
	} {
		if got[name] != want {
			t.Errorf("%s: %q, want %q", name, got[name], want)
		}
	}
}

func TestAWrongExitCodeIsAnError(t *testing.T) {
	dir := t.TempDir()
	failing := command{argv: []string{"git", "--no-such-flag"}, dir: dir, home: dir, log: filepath.Join(dir, "log")}
	if _, err := failing.run(t.Context()); err == nil || !strings.Contains(err.Error(), "usage: git") {
		t.Errorf("a failure gave %v", err)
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
