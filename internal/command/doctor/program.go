package doctor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/children"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/git/gitrepo"
)

// versionTimeout allows for hosts that unpack themselves on a first run, which a scratch home always is.
var versionTimeout = 20 * time.Second

// program is a host's executable.
type program struct {
	location string // empty if there is none
	version  string
	err      error // why there is no version
}

func (p program) findings(host *adapters.Host) []Finding {
	switch {
	case p.location == "" && host.Program != "":
		return []Finding{{Warning, checkInstalled, host.Name, diag.Problem{
			Message: host.Program + " is not on PATH, outside this project",
			Mend:    "install " + host.Title + " if you use it on this machine",
		}}}
	case p.err != nil:
		return []Finding{{Note, checkInstalled, host.Name, diag.Problem{
			Message: fmt.Sprintf("`%s --version` with an empty home %v", host.Program, p.err),
			Mend:    "run it yourself to see whether it works",
		}}}
	}
	return nil
}

func programFolders(w *workspace.Workspace) []string {
	return slices.DeleteFunc(filepath.SplitList(w.Getenv("PATH")), func(dir string) bool {
		return !filepath.IsAbs(dir) || isInProject(w, dir)
	})
}

// findPrograms asks the hosts for their versions, side by side.
// A project may come from a stranger, so none of its files is run, and no program that its own hosts name.
func findPrograms(ctx context.Context, w *workspace.Workspace, hosts []*adapters.Host) []program {
	dirs := programFolders(w)
	programs := make([]program, len(hosts))
	var group sync.WaitGroup
	for i, host := range hosts {
		if host.Program == "" {
			continue
		}
		p := &programs[i]
		for _, dir := range dirs {
			if location := lookPath(host.Program, []string{dir}); location != "" && !isInProject(w, location) {
				p.location = location
				if !w.IsProjectHost(host.Name) {
					group.Go(func() { p.version, p.err = askVersion(ctx, location, dirs, w.Getenv("SYSTEMROOT")) })
				}
				break
			}
		}
	}
	group.Wait()
	return programs
}

// isInProject goes by the repository, and by where links lead. A folder that holds the home is no project.
func isInProject(w *workspace.Workspace, location string) bool {
	resolved, _, _ := disk.Resolve(disk.OS{}, location)
	project := w.Root.Dir
	if w.Root.User {
		project = gitrepo.Root(disk.OS{}, w.Dir)
	} else if w.Repo != nil && !disk.Within(w.Repo.Root(), w.Home) {
		project = w.Repo.Root()
	}
	isProject := project != "" && !disk.Within(project, w.Home)
	return isProject && (disk.Within(project, location) || disk.Within(project, resolved))
}

// lookPath returns the first executable of a name in the folders, or nothing. It runs none.
func lookPath(name string, dirs []string) string {
	if filepath.IsAbs(name) {
		dirs = []string{""}
	}
	for _, dir := range dirs {
		if location, err := filepath.Abs(filepath.Join(dir, name)); err == nil {
			if location, err = exec.LookPath(location); err == nil {
				return location
			}
		}
	}
	return ""
}

var versionNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+(\.\d+)+([-+][\w.-]*\w)?`) })

// askVersion runs a program in a scratch home, with no variable that could lead it to the user's.
func askVersion(ctx context.Context, location string, dirs []string, systemRoot string) (string, error) {
	home, err := os.MkdirTemp("", "dotpack-doctor-")
	if err != nil {
		return "", errors.New("was not run, since there is no temporary folder")
	}
	defer os.RemoveAll(home)
	ctx, cancel := context.WithTimeout(ctx, versionTimeout)
	defer cancel()
	var output, errorOutput head
	cmd := exec.CommandContext(ctx, location, "--version")
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = home, &output, &errorOutput, time.Second
	searchPath := strings.Join(dirs, string(os.PathListSeparator))
	cmd.Env = []string{"PATH=" + searchPath, "SYSTEMROOT=" + systemRoot, "NO_COLOR=1"}
	for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP", "TMP"} {
		cmd.Env = append(cmd.Env, name+"="+home)
	}
	children.EndTogether(cmd)
	err = cmd.Run()
	version := versionNumber().FindString(output.kept.String() + "\n" + errorOutput.kept.String())
	switch {
	case version != "" && (err == nil || errors.Is(err, exec.ErrWaitDelay)):
		return version, nil
	case ctx.Err() != nil:
		return "", fmt.Errorf("gave no answer in %v", versionTimeout)
	case err != nil:
		return "", errors.New("failed")
	}
	return "", errors.New("printed no version")
}

// head keeps the start of what is written to it.
type head struct{ kept bytes.Buffer }

func (h *head) Write(data []byte) (int, error) {
	const size = 4096
	h.kept.Write(data[:min(len(data), size-h.kept.Len())])
	return len(data), nil
}
