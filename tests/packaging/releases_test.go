//go:build !windows

package packaging

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const (
	folder    = "/download/v1.2.3/"
	checksums = folder + "checksums.txt"
	archive   = folder + "dotpack_1.2.3_linux_amd64.tar.gz"
)

var targets = []string{"linux_amd64", "linux_arm64", "darwin_amd64", "darwin_arm64", "windows_amd64"}

// releases is what a server has, by path. A file whose path ends in "!" is cut off halfway.
type releases map[string]string

// standIn is a program that prints what it stands for.
func standIn(name string) string { return "#!/bin/sh\necho " + name + "\n" }

func tarOf(program string) string {
	var data bytes.Buffer
	compressed := gzip.NewWriter(&data)
	w := tar.NewWriter(compressed)
	_ = w.WriteHeader(&tar.Header{Name: "dotpack", Mode: 0o755, Size: int64(len(program))})
	_, _ = w.Write([]byte(program))
	_, _ = w.Close(), compressed.Close()
	return data.String()
}

func zipOf(program string) string {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	file, _ := w.Create("dotpack.exe")
	_, _ = file.Write([]byte(program))
	_ = w.Close()
	return data.String()
}

func sum(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

func newReleases(t *testing.T) releases {
	r := releases{folder + "install.sh": testenv.ReadFile(t, testenv.ModuleDir(), "packaging/install.sh")}
	for _, target := range targets {
		name, content := "dotpack_1.2.3_"+target+".tar.gz", tarOf(standIn(target))
		if strings.HasPrefix(target, "windows") {
			name, content = "dotpack_1.2.3_"+target+".zip", zipOf(standIn(target))
		}
		r[folder+name] = content
		r[checksums] += sum(content) + "  " + name + "\n"
	}
	return r
}

// damages are the faults of a release that must stop an install, with what the error says.
var damages = map[string]struct {
	do   func(releases)
	want string
}{
	"tampered archive": {func(r releases) { r[archive] = tarOf(standIn("tampered")) }, "do not use that file"},
	"short archive":    {func(r releases) { r[archive] = r[archive][:40] }, "do not use that file"},
	"cut-off download": {func(r releases) { r[archive+"!"] = r[archive] }, "cannot download all of"},
	"missing archive":  {func(r releases) { delete(r, archive) }, "cannot download all of"},
	"empty checksums":  {func(r releases) { r[checksums] = "" }, "has no checksum for"},
	"missing checksum": {func(r releases) { _, r[checksums], _ = strings.Cut(r[checksums], "\n") }, "has no checksum for"},
	"program that does not run": {func(r releases) {
		broken := tarOf("#!/bin/sh\nexit 3\n")
		r[checksums], r[archive] = strings.Replace(r[checksums], sum(r[archive]), sum(broken), 1), broken
	}, "does not run"},
}

func (r releases) serve(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		path := strings.Replace(request.URL.Path, "/latest/download/", folder, 1)
		content, found := r[path]
		if !found {
			http.NotFound(w, request)
			return
		}
		w.Header().Set("Content-Length", strconv.Itoa(len(content)))
		if r[path+"!"] != "" {
			content = content[:len(content)/2]
		}
		_, _ = w.Write([]byte(content))
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// machine is a home, with a uname that says Linux on x86_64 unless SYSTEM and CPU say otherwise.
type machine struct {
	*testing.T
	home string
	env  []string
}

// newMachine returns a machine that downloads from a server with r.
func newMachine(t *testing.T, r releases) machine {
	t.Parallel()
	testenv.Program(t, "curl")
	home := filepath.Join(testenv.Dir(t), "my home")
	testenv.Write(t, home, testenv.Tree{
		"stubs/uname*": "#!/bin/sh\nif [ $1 = -s ]; then echo ${SYSTEM:-Linux}; else echo ${CPU:-x86_64}; fi\n",
		"tmp/":         "",
	})
	return machine{t, home, []string{
		"HOME=" + home, "TMPDIR=" + home + "/tmp", "PATH=" + home + "/stubs:" + os.Getenv("PATH"),
		"DOTPACK_BASE_URL=" + r.serve(t),
	}}
}

func (m machine) with(env ...string) machine {
	m.env = append(m.env[:len(m.env):len(m.env)], env...)
	return m
}

// run returns what a program printed, which must exit with code.
func (m machine) run(code int, program string, args ...string) string {
	m.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = m.home, m.env
	out, err := cmd.CombinedOutput()
	if exit := new(exec.ExitError); err != nil && !errors.As(err, &exit) || cmd.ProcessState.ExitCode() != code {
		m.Fatalf("%v, want exit code %d\n%s", err, code, out)
	}
	return string(out)
}

func same[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func contains(t testing.TB, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("%q lacks %q", got, want)
	}
}
