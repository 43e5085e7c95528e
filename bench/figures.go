package main

import (
	"cmp"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/dotpack/dotpack/internal/testkit/workload"
)

// noSize is the size of a case that has its own input.
const noSize workload.Size = 0

type key struct {
	who  string
	task task
	size workload.Size
}

// figure is what one case took. Its zero value means "not measured".
type figure struct {
	time   time.Duration
	memory float64 // MiB
	runs   int
}

type figures map[key]figure

func summarize(samples []figure) figure {
	slices.SortFunc(samples, func(a, b figure) int { return cmp.Compare(a.time, b.time) })
	count := len(samples)
	summary := figure{time: (samples[(count-1)/2].time + samples[count/2].time) / 2, runs: count}
	for _, sample := range samples {
		summary.memory = max(summary.memory, sample.memory)
	}
	return summary
}

func (f figure) String() string {
	if f.runs == 0 {
		return ""
	}
	return fmt.Sprintf("%s, %.0f MiB (%d)", duration(f.time), f.memory, f.runs)
}

func duration(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.2f s", d.Seconds())
}

func report(w io.Writer, opts options, results figures) {
	fmt.Fprintf(w, "## Figures\n\nMedian wall time, peak memory and (runs), on %s/%s with %d cores.\n\n",
		runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	head := []string{"Size", "Case"}
	for _, tool := range opts.tools {
		head = append(head, tool.name)
	}
	printHead(w, append(head, "Floor")...)
	for _, size := range append(slices.Clone(opts.sizes), noSize) {
		for _, task := range slices.Concat(sizedTasks, largeTasks, startTasks) {
			var cells []string
			for _, tool := range opts.tools {
				cells = append(cells, results[key{tool.name, task, size}].String())
			}
			least := ""
			if f, ok := results[key{floor, task, size}]; ok {
				least = fmt.Sprintf("%s %s (%d)", task.floor, duration(f.time), f.runs)
			}
			if strings.Join(cells, "") != "" {
				printRow(w, slices.Concat([]string{size.String(), task.title}, cells, []string{least})...)
			}
		}
	}

	fmt.Fprint(w, "\n## Goals\n\n")
	printHead(w, "Case", "Goal", "Measured", "Result")
	for _, g := range goals(results) {
		printRow(w, g.subject, g.aim, g.measured, g.result)
	}
}

func printHead(w io.Writer, cells ...string) {
	printRow(w, cells...)
	fmt.Fprintln(w, strings.Repeat("|---", len(cells))+"|")
}

func printRow(w io.Writer, cells ...string) {
	fmt.Fprintln(w, "| "+strings.Join(cells, " | ")+" |")
}
