package githooks

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/workspace"
)

// The programs that take unstaged work out of the work tree while a hook runs. A reconcile
// from such a tree would undo what the user has applied.
const (
	byFramework = "pre-commit"
	byLefthook  = "lefthook"
	byGit       = "git"
)

func isUnderFramework(options workspace.Options) bool { return options.Getenv("PRE_COMMIT") == "1" }

// isFromStashing reports whether a call comes from the checkout by which a hook manager stashes unstaged work.
// Git names an index only to the hooks of a commit, from which this checkout has inherited it.
func (c Call) isFromStashing(options workspace.Options) bool {
	return c.Hook == "post-checkout" &&
		(options.Getenv("_PRE_COMMIT_SKIP_POST_CHECKOUT") != "" || options.Getenv("GIT_INDEX_FILE") != "")
}

// stashedBy names the program that has stashed work on which a plan may depend, if one has.
func (c Call) stashedBy(w *workspace.Workspace, o *pipeline.Inspection) (string, error) {
	stashed, err := c.repo.FilesInPatches(frameworkPatches(w))
	if err != nil {
		return "", err
	} else if dependsOn(w, o, stashed) {
		return byFramework, nil
	}
	stashed, err = c.repo.Autostashed()
	if dependsOn(w, o, stashed) {
		return byGit, nil
	}
	return "", err
}

// dependsOn reports whether a plan could differ once the stashed files are back.
func dependsOn(w *workspace.Workspace, o *pipeline.Inspection, stashed []string) bool {
	return len(stashed) > 0 && slices.ContainsFunc(inputs(w, o), func(input string) bool {
		input, _, _ = disk.Resolve(w.FS, input) // planning has reported a failure
		isInside := func(location string) bool { return disk.Within(input, location) }
		return input != "" && slices.ContainsFunc(stashed, isInside)
	})
}

// inputs returns the files and folders that an apply reads or records in, and those that it finds out of step.
func inputs(w *workspace.Workspace, o *pipeline.Inspection) []string {
	locations := append(w.DeclarationFiles(), w.Root.Abs(w.Root.LedgerDir()), w.Root.Abs(w.Root.Store))
	for _, write := range o.Writes {
		locations = append(locations, w.Root.Abs(write.Path))
	}
	for _, conflict := range o.Conflicts {
		locations = append(locations, w.Root.Abs(conflict.Path))
	}
	for _, layer := range o.Resolved.Layers {
		if layer.Config.Base != "" {
			locations = append(locations, w.Expand(layer.Config.Base))
		}
		for _, overlay := range layer.Overlays {
			if overlay.InPlace != nil {
				for _, paths := range overlay.InPlace.Paths {
					locations = append(locations, paths...)
				}
			} else if overlay.Dir != "" {
				locations = append(locations, overlay.Dir)
			}
		}
	}
	return locations
}

// frameworkPatches returns the patches in which the pre-commit framework has stashed unstaged work, as it does in
// every stage. It tells no hook, but keeps the work in its cache as patch<time>-<process id>, which outlives it.
func frameworkPatches(w *workspace.Workspace) (patches []string) {
	if !isUnderFramework(w.Options) {
		return nil
	}
	cache := cmp.Or(w.Getenv("XDG_CACHE_HOME"), filepath.Join(w.Home, ".cache"))
	cache = cmp.Or(w.Getenv("PRE_COMMIT_HOME"), filepath.Join(cache, "pre-commit"))
	entries, _ := os.ReadDir(cache) // the framework makes the folder before it stashes
	for _, entry := range entries {
		var made int64
		var pid int
		_, err := fmt.Sscanf(entry.Name(), "patch%d-%d", &made, &pid)
		// An older patch's process id may be another program's by now.
		if err == nil && time.Since(time.Unix(made, 0)) < time.Hour && isRunning(pid) {
			patches = append(patches, filepath.Join(cache, entry.Name()))
		}
	}
	return patches
}

func isRunning(pid int) bool {
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer func() { _ = process.Release() }() // nothing depends on it
	return !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
