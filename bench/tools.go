package main

import "github.com/dotpack/dotpack/internal/testkit/workload"

// What is measured: the tools, then the floors. A floor is the least work that could do a task, such as `cp -r`.
const (
	dotpack  = "dotpack"
	rulesync = "rulesync"
	ruler    = "ruler"
	chezmoi  = "chezmoi"
	floor    = "floor"
)

// What dotpack prints when check, or apply, finds nothing to do.
const (
	inStep    = "in step"
	noChanges = "No changes"
)

// tool says how to drive one program in the folder that holds its sources.
type tool struct {
	name, program string
	layout        workload.Layout
	// output is where the hosts' files appear, from that folder.
	output string
	apply  []string
	// check is nil for a tool that has no command that fails on drift.
	check     []string
	driftCode int
}

var tools = []tool{
	{name: dotpack, layout: workload.Dotpack, apply: []string{"apply"}, check: []string{"check"}, driftCode: 2},
	{
		name: rulesync, layout: workload.Rulesync, driftCode: 1,
		apply: []string{"generate"}, check: []string{"generate", "--check"},
	},
	{name: ruler, layout: workload.Ruler, apply: []string{"apply"}},
	{
		name: chezmoi, layout: workload.Chezmoi, output: "../output", driftCode: 1,
		apply: []string{"--source", ".", "--destination", "../output", "--no-tty", "apply"},
		check: []string{"--source", ".", "--destination", "../output", "--no-tty", "verify"},
	},
}
