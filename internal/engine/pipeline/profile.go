package pipeline

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/value"
)

// keepProfile makes a plan remember its tags, and leave alone the store's shared records of what is private.
func keepProfile(w *workspace.Workspace, o *Inspection, request resolve.Request) error {
	if isPrivate := o.Resolved.PrivateRecords(w.Root); isPrivate != nil {
		installed, err := disk.NewGuard(w.FS, w.Root).Locate(w.Root.LedgerDir() + "/installed")
		if err != nil {
			return err
		}
		o.Writes = slices.DeleteFunc(o.Writes, func(write plan.Write) bool {
			return path.Dir(write.Path) == installed.Path && isPrivate(path.Base(write.Path))
		})
	}
	if len(w.Tags) == 0 || request.Purpose != resolve.ForApply {
		return nil
	}
	return rememberTags(w, o)
}

func rememberTags(w *workspace.Workspace, o *Inspection) error {
	settable := w.SettableTags(o.Resolved.Declarations())
	if !slices.ContainsFunc(settable, func(name string) bool { _, isGiven := w.Tags[name]; return isGiven }) {
		return nil
	}
	before, _ := w.RememberedTags() // the next line reports the same error
	tags, err := w.TagsInForce()
	maps.DeleteFunc(tags, func(name, _ string) bool { return !slices.Contains(settable, name) })
	if err != nil || maps.Equal(tags, before) {
		return err
	}
	p, err := PlanTags(w, tags, "remembers "+strings.Join(TagWords(tags), ", "))
	if err == nil {
		o.Writes, o.Changes = append(o.Writes, p.Writes...), append(o.Changes, p.Changes...)
	}
	return err
}

// PlanTags plans that the given tags become the remembered ones.
func PlanTags(w *workspace.Workspace, tags map[string]string, note string) (*Outcome, error) {
	write, err := w.WriteTags(tags)
	if err != nil || write.Before == "" && write.Content == nil {
		return &Outcome{}, err
	}
	subject := plan.Subject{Path: write.Path, Resource: "profile/tags", Hosts: []string{}}
	change := plan.Change{Action: plan.Record, Subject: subject, Note: note}
	return &Outcome{Plan: plan.Plan{Changes: []plan.Change{change}, Writes: []plan.Write{write}}}, nil
}

// TagWords returns tags as -t takes them, with secrets masked.
func TagWords(tags map[string]string) []string {
	var words []string
	for _, name := range slices.Sorted(maps.Keys(tags)) {
		word := name
		if tags[name] != "" {
			word += "=" + ShownTag(name, tags[name])
		}
		words = append(words, word)
	}
	return words
}

// ShownTag returns a tag's value, masked if it is a secret.
func ShownTag(name, given string) string {
	return pick.Text(audit.MaskValue(name, value.String(given)))
}
