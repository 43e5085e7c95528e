//go:build realhosts && !linux

package realhost

import (
	"errors"
	"os/exec"
)

func runIsolated(*exec.Cmd) error { return errors.ErrUnsupported }

func furnishNamespaces() error { return errors.ErrUnsupported }
