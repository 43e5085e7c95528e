//go:build !manpages

package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector fits the garbage collector to a short run. By default it would run a dozen times
// in a small project, and let a large one take twice the memory that it needs. Here it waits
// until a budget is spent, which grows only when what is live comes close to it.
func paceCollector() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	const (
		leastBudget = 72 << 20
		overhead    = 10 << 20 // the runtime's own
		tightUpTo   = 56 << 20 // of live data; past that, collections cost more than the memory they save
	)
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(leastBudget)
	var adjust func(struct{})
	// A cleanup runs after the collection that finds its object unreachable.
	rearm := func() { runtime.AddCleanup(new([16]byte), adjust, struct{}{}) }
	adjust = func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		live := int64(sample[0].Value.Uint64())
		debug.SetMemoryLimit(max(leastBudget, overhead+live*7/5+max(0, live-tightUpTo)*4/5))
		rearm()
	}
	rearm()
}
