//go:build realhosts

package realhost

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func runScript(t *testing.T, script string, timeout time.Duration) *Result {
	t.Helper()
	if err := sandboxWorks(); err != nil {
		testenv.Missing(t, "needs Linux namespaces: "+err.Error())
	}
	result, err := job{
		Program: "/bin/sh", Args: []string{"-c", script}, Env: []string{"PATH=/usr/bin:/bin"},
		Scratch: testenv.Dir(t), Timeout: timeout,
	}.runSandboxed()
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestSandboxHasNoRouteAndNoEnvironment(t *testing.T) {
	t.Setenv("OUTSIDE", "leaked")
	result := runScript(t, `echo "[$OUTSIDE]"; tail -n +2 /proc/net/route; readlink /proc/self/ns/net; exit 3`,
		time.Minute)
	outside, err := os.Readlink("/proc/self/ns/net")
	lines := strings.Split(strings.TrimSpace(result.Output), "\n")
	if err != nil || result.Code != 3 || lines[0] != "[]" || !strings.HasPrefix(lines[1], "net:") || lines[1] == outside {
		t.Errorf("exit code %d, outside %s (%v), inside:\n%s", result.Code, outside, err, result.Output)
	}
}

func TestSandboxLeavesNothingRunning(t *testing.T) {
	marker := filepath.Join(testenv.Dir(t), "started")
	script := `setsid sh -c ': > "$0"; sleep 60; :' "` + marker + `" & until [ -e "` + marker + `" ]; do sleep 0.1; done`
	result := runScript(t, script, time.Minute)
	processes, err := filepath.Glob("/proc/[0-9]*/cmdline")
	if err != nil || result.Code != 0 {
		t.Fatalf("exit code %d, %v: %s", result.Code, err, result.Output)
	}
	for _, process := range processes {
		if command, _ := os.ReadFile(process); strings.Contains(string(command), marker) {
			t.Errorf("still running: %q", command)
		}
	}
}

func TestSandboxEndsARunPastItsTimeout(t *testing.T) {
	result := runScript(t, "sleep 60", 500*time.Millisecond)
	if result.Code != -1 || !strings.Contains(result.Output, "deadline") {
		t.Errorf("exit code %d: %s", result.Code, result.Output)
	}
}
