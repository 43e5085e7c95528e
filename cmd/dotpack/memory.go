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
// until the heap has a certain size, which grows only when what is live comes close to it.
func paceCollector() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	const (
		leastGoal = 52 << 20
		tightUpTo = 56 << 20 // of live data; past that, collections cost more than the memory they save
		// The limit counts the runtime's own memory and the gaps in the heap too, and so bounds the peak.
		// A tighter one costs time, since more collections then free little.
		overhead  = 12 << 20
		firstGoal = 4 << 20 // the runtime's, at 100 percent
	)
	pace := func(live int64) {
		goal := max(leastGoal, live*9/8+max(0, live-tightUpTo))
		debug.SetGCPercent(int(100 * (goal - live) / max(live, firstGoal)))
		debug.SetMemoryLimit(goal + overhead + max(0, live-tightUpTo)/2)
	}
	var adjust func(struct{})
	// A cleanup runs after the collection that finds its object unreachable.
	rearm := func() { runtime.AddCleanup(new([16]byte), adjust, struct{}{}) }
	adjust = func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		pace(int64(sample[0].Value.Uint64()))
		rearm()
	}
	pace(0)
	rearm()
}
