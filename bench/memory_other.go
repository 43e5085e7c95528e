//go:build !unix

package main

import "os"

// peakMemory returns 0, for "not measured": the system does not report it.
func peakMemory(*os.ProcessState) float64 { return 0 }
