package workspace

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/plan"
)

const tagsVersion = 1

// tagsV1 is the file in which an apply remembers its tags. No workspace opens while git tracks it.
type tagsV1 struct {
	Version int               `json:"version"`
	Tags    map[string]string `json:"tags"`
}

// Variables returns the facts about this machine that a tag can take with var=.
func Variables() map[string]string {
	hostname, _ := os.Hostname() // a machine without a name has the empty one
	return map[string]string{"os": runtime.GOOS, "arch": runtime.GOARCH, "hostname": hostname}
}

// TagsPath returns the path of the file with the remembered tags.
func (w *Workspace) TagsPath() string { return w.Root.LocalDir() + "/tags" }

// RememberedTags returns the values that earlier runs were given here. The map is never nil.
func (w *Workspace) RememberedTags() (map[string]string, error) {
	tags := map[string]string{}
	place, err := disk.NewGuard(w.FS, w.Root).Locate(w.TagsPath())
	if err != nil || place.Info == nil {
		return tags, err
	}
	data, err := disk.ReadFile(w.FS, place.Location)
	if err != nil {
		return tags, err
	}
	var saved tagsV1
	content, err := text.Decode(data)
	if err == nil {
		err = json.Unmarshal([]byte(content), &saved)
	}
	problem := diag.Problem{Position: diag.Position{File: w.TagsPath(), Line: 1}}
	switch {
	case saved.Version > tagsVersion:
		problem.Message = fmt.Sprintf("the remembered tags have format version %d, and this dotpack reads up to %d",
			saved.Version, tagsVersion)
		problem.Mend = "upgrade dotpack"
	case err != nil || saved.Version < 1:
		problem.Message = "the remembered tags are damaged"
		problem.Mend = "run `dotpack profile clear`, and give them again with -t"
	default:
		maps.Copy(tags, saved.Tags)
		return tags, nil
	}
	return tags, problem
}

// TagsInForce returns the given tags over the remembered ones. A bare name, whose value is empty, may stand for any
// tag's value, so with one on either side the given tags replace all that are remembered.
func (w *Workspace) TagsInForce() (map[string]string, error) {
	tags, err := w.RememberedTags()
	values := slices.AppendSeq(slices.Collect(maps.Values(tags)), maps.Values(w.Tags))
	if len(w.Tags) > 0 && slices.Contains(values, "") {
		clear(tags)
	}
	maps.Copy(tags, w.Tags)
	return tags, err
}

// WriteTags returns the write that makes tags the remembered ones. Without any, it deletes their file.
func (w *Workspace) WriteTags(tags map[string]string) (plan.Write, error) {
	write, err := w.Rewrite(w.Root.Abs(w.TagsPath()), func([]byte) ([]byte, error) {
		data, err := json.Marshal(tagsV1{tagsVersion, tags})
		return append(data, '\n'), err
	})
	write.Private = true
	if len(tags) == 0 {
		write.Content = nil
	}
	return write, err
}

// SettableTags returns the names of the tags that take a value: those of the personal declaration, and in the
// user scope those of the shared one too.
func (w *Workspace) SettableTags(d Declarations) []string {
	var names []string
	if w.Root.User {
		names = d.Config.Tags
	}
	if d.Personal != nil {
		return sets.Union(names, d.Personal.Tags)
	}
	return sets.Union(names)
}

// blameRemembered returns an error if declarations that failed to load do load without the remembered tags,
// which the user may have given long ago.
func (w *Workspace) blameRemembered(
	inForce map[string]string, load func(tags map[string]string) (Declarations, error),
) error {
	given := map[string]string{}
	maps.Copy(given, w.Tags)
	remembered := sets.Without(slices.Sorted(maps.Keys(inForce)), slices.Collect(maps.Keys(given)))
	if len(remembered) == 0 {
		return nil
	}
	if _, err := load(given); err != nil {
		return nil //nolint:nilerr // the fault lies elsewhere, and the caller reports it
	}
	return diag.Problem{
		Position: diag.Position{File: w.TagsPath()},
		Message:  "this happens only with what an earlier apply remembered for " + strings.Join(remembered, ", "),
		Mend:     "correct the declaration, give another value with -t, or run `dotpack profile clear`",
	}
}

// checkTags refuses a given tag that nothing declares, and warns of the values that have no effect.
func (w *Workspace) checkTags(d Declarations, inForce map[string]string) ([]diag.Problem, error) {
	settable := w.SettableTags(d)
	known := sets.Union(settable, d.Config.Tags)
	var warnings []diag.Problem
	var errs []error
	for _, name := range sets.Without(slices.Sorted(maps.Keys(w.Tags)), settable) {
		if slices.Contains(known, name) {
			warnings = append(warnings, diag.Problem{
				Position: diag.Position{File: w.Declaration},
				Message:  "-t " + name + " has no effect here, since a project's committed files are the same for everyone",
				Mend:     "declare the tag, and what depends on it, in " + PersonalName,
			})
			continue
		}
		fix := "declare it with @tag(NAME) on a field, or drop -t"
		if len(known) > 0 {
			fix = "use one of " + strings.Join(known, ", ")
		}
		errs = append(errs, diag.Problem{
			Position: diag.Position{File: w.Declaration},
			Message:  fmt.Sprintf("no declaration here has a tag %q", name),
			Mend:     text.Suggest(name, known, fix),
		})
	}
	for _, name := range sets.Without(slices.Sorted(maps.Keys(inForce)), settable) {
		if _, isGiven := w.Tags[name]; isGiven {
			continue
		}
		warnings = append(warnings, diag.Problem{
			Position: diag.Position{File: w.TagsPath()},
			Message:  fmt.Sprintf("the remembered tag %q is no longer declared, so it has no effect", name),
			Mend:     "run `dotpack profile clear " + shell.Word(name) + "`",
		})
	}
	return warnings, errors.Join(errs...)
}
