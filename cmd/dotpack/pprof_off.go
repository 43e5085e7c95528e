//go:build !profile && !manpages

package main

// profiled only calls run. The benchmark's -profile builds the one in pprof.go instead.
func profiled(run func() int) int { return run() }
