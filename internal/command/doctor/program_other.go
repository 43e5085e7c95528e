//go:build !unix

package doctor

import "os/exec"

// endTogether has no process groups to use here, so a timeout ends only the program itself.
func endTogether(*exec.Cmd) {}
