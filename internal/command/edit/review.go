package edit

import (
	"cmp"
	"context"
	"path"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/claims/script"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/git/fetch"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
)

// Review is the plan of an update, with what a person needs to judge it.
type Review struct {
	*pipeline.Outcome
	Histories []PinHistory // one for each move, in their order
	Scripts   []ChangedScript
	// Edits has the scripts first, then the files with commands or rules, then the rest, and last the repeated copies.
	Edits []pipeline.Edit
}

// PinHistory is the commits that a pin moves over. A first pin has none.
type PinHistory struct {
	Overlay string `json:"overlay"`
	fetch.History
	// Failure says why the commits could not be listed, which does not stop an update.
	Failure string `json:"error,omitempty"`
}

// ChangedScript is a file that can be run, and that a plan adds, changes or removes.
type ChangedScript struct {
	Action  plan.Action `json:"action"`
	Overlay string      `json:"overlay"`
	Paths   []string    `json:"paths"` // of its copies, such as a skill has on several hosts
}

func (u *Update) review(
	ctx context.Context, w *workspace.Workspace, o *pipeline.Outcome, sources []resolve.GitSource,
) (*Review, error) {
	cache, err := resolve.Downloads(w)
	if err != nil && len(o.Moves) > 0 {
		return nil, err
	}
	r := &Review{Outcome: o}
	r.Histories = parallel.Map(o.Moves, func(move resolve.Move) PinHistory {
		if known, ok := u.histories[move]; ok {
			return known
		}
		return historyOf(ctx, cache, move, sources)
	})
	u.histories = map[resolve.Move]PinHistory{}
	for i, move := range o.Moves {
		u.histories[move] = r.Histories[i]
	}
	edits, err := pipeline.Edits(w, o.Writes)
	r.Edits, r.Scripts = scriptsFirst(edits, o)
	return r, cmp.Or(ctx.Err(), err)
}

func historyOf(ctx context.Context, cache fetch.Cache, move resolve.Move, sources []resolve.GitSource) PinHistory {
	request := fetch.Request{Name: move.Overlay, Source: move.Source}
	for _, source := range sources { // only the declaration has the credentials
		if source.Name == move.Overlay && fetch.Redact(source.Source) == move.Source {
			request = source.Request
		}
	}
	request.Commit = move.From
	history, err := cache.History(ctx, request, move.To)
	h := PinHistory{Overlay: move.Overlay, History: history}
	if err != nil {
		h.Failure = diag.All(err)[0].Message
	}
	return h
}

// scriptsFirst orders the edits for a reader, and picks out the scripts.
func scriptsFirst(edits []pipeline.Edit, o *pipeline.Outcome) ([]pipeline.Edit, []ChangedScript) {
	changes, grantsRights := map[string]plan.Change{}, map[string]bool{}
	isDetailed := map[schema.ID]bool{}
	for _, detail := range o.Details {
		isDetailed[detail.Resource] = true
	}
	for _, change := range o.Changes {
		changes[change.Path] = change
		grantsRights[change.Path] = grantsRights[change.Path] || len(change.Runs) > 0 || isDetailed[change.Resource]
	}
	type content struct{ overlay, name, before, after string }
	var runnable, granting, rest, copies []pipeline.Edit
	scripts, scriptAt := []ChangedScript{}, map[content]int{}
	seen := map[content]bool{}
	for _, edit := range edits {
		change := changes[edit.Path]
		key := content{change.Overlay, path.Base(edit.Path), hashOf(edit.Before), hashOf(edit.After)}
		at, isListed := scriptAt[key]
		switch {
		case isListed:
			scripts[at].Paths, copies = append(scripts[at].Paths, edit.Path), append(copies, edit)
		case isScript(edit, change):
			scriptAt[key], runnable = len(scripts), append(runnable, edit)
			scripts = append(scripts, ChangedScript{actionOf(edit), change.Overlay, []string{edit.Path}})
		case seen[key]:
			copies = append(copies, edit)
		case grantsRights[edit.Path]:
			granting = append(granting, edit)
		default:
			rest = append(rest, edit)
		}
		seen[key] = true
	}
	return slices.Concat(runnable, granting, rest, copies), scripts
}

// isScript also counts a file that a hook or server may load, whatever its name. An entry's command is no file.
func isScript(edit pipeline.Edit, change plan.Change) bool {
	owner := change.Resource.Kind()
	isSkillFile := owner == schema.KindSkill && path.Base(edit.Path) != resource.SkillFile // that has its own commands
	isLoaded := len(change.Runs) > 0 && (owner == schema.KindFile || isSkillFile)
	return isLoaded || script.IsProgram(edit.Path, edit.Before) || script.IsProgram(edit.Path, edit.After)
}

func actionOf(edit pipeline.Edit) plan.Action {
	switch {
	case edit.Before == nil:
		return plan.Create
	case edit.After == nil:
		return plan.Delete
	}
	return plan.Update
}

func hashOf(file *schema.File) string {
	switch {
	case file == nil:
		return ""
	case file.Data == nil && file.Source != "":
		return file.Hash
	}
	return digest.Exact(file.Data)
}
