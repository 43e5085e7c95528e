//go:build profile

package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/pprof"
)

// profiled calls run. If DOTPACK_PROFILE is NAME, it writes the profiles NAME.cpu and NAME.allocs.
func profiled(run func() int) int {
	name := os.Getenv("DOTPACK_PROFILE")
	if name == "" {
		return run()
	}
	cpu, cpuErr := os.Create(name + ".cpu")
	allocs, allocsErr := os.Create(name + ".allocs")
	startErr := pprof.StartCPUProfile(cpu)
	code := run()
	pprof.StopCPUProfile()
	writeErr := pprof.Lookup("allocs").WriteTo(allocs, 0)
	if err := errors.Join(cpuErr, allocsErr, startErr, writeErr, cpu.Close(), allocs.Close()); err != nil {
		fmt.Fprintln(os.Stderr, "error: writing the profiles:", err)
		return exitError
	}
	return code
}
