// Package children ends a program together with the programs that it started.
package children

import "os/exec"

// EndTogether makes the end of a command's context end its whole tree of processes. Call it before the start.
func EndTogether(cmd *exec.Cmd) { endTogether(cmd) }
