//go:build unix

package bridge_test

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/guard/bridge"
	"github.com/dotpack/dotpack/internal/guard/line"
)

// The hook's child holds a FIFO open, and writes to it only if it is left alive.
func TestAHookThatIsEndedTakesItsChildrenAlong(t *testing.T) {
	s := newSite(t, nil)
	fifo := filepath.Join(s.project, "fifo")
	if err := syscall.Mkfifo(fifo, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, end := context.WithCancel(t.Context())
	defer end()
	go func() {
		spec := line.Spec{Host: "codex", Event: "Stop", Run: "(sleep 20; echo alive) >fifo & wait"}
		process := bridge.Process{Stdin: strings.NewReader("{}"), Env: s.env, Dir: s.dir}
		_, _ = bridge.Run(ctx, adapters.Default(), spec.Words(), process)
	}()
	reader, err := os.Open(fifo)
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	end()
	if written, err := io.ReadAll(reader); err != nil || len(written) > 0 {
		t.Errorf("the child wrote %q, %v", written, err)
	}
}
