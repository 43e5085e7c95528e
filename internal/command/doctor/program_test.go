//go:build unix

package doctor

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestAProgramThatHangsTimesOut(t *testing.T) {
	dir := testenv.Dir(t)
	testenv.Write(t, dir, testenv.Tree{"hang*": "#!/bin/sh\nsleep 600 &\nwait\n"})
	defer func(usual time.Duration) { versionTimeout = usual }(versionTimeout)
	versionTimeout = 100 * time.Millisecond
	version, err := askVersion(t.Context(), filepath.Join(dir, "hang"), []string{"/bin", "/usr/bin"}, "")
	if version != "" || err == nil || !strings.Contains(err.Error(), "no answer") {
		t.Errorf("got %q, %v", version, err)
	}
}
