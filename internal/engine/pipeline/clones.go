package pipeline

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/git/gitrepo"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/state"
)

const failsInClones = ", so check will fail in other clones"

// clone judges what git will carry to other clones, once a plan has been carried out.
type clone struct {
	w       *workspace.Workspace
	ignores *gitrepo.Ignores
}

// missingInClones warns of whatever a fresh clone needs to pass a check, and will lack because git ignores it.
func missingInClones(w *workspace.Workspace, o *Inspection, ignores *gitrepo.Ignores) ([]diag.Problem, error) {
	if w.Repo == nil || w.Root.User {
		return nil, nil
	}
	rules := slices.DeleteFunc(slices.Clone(o.Writes), func(write plan.Write) bool {
		return path.Base(write.Path) != ".gitignore" && write.Path != state.AnchorExclude
	})
	if len(rules) > 0 {
		ignores = w.NewIgnores(w.Preview(rules))
	}
	c := clone{w, ignores}
	// A project in an ignored folder is no part of the repository around it.
	if c.ruleOnTheWay(w.Root.Dir) != nil {
		return nil, c.ignores.Err()
	}
	warnings := c.missingOrigins([]resolve.Origin{{What: "the declaration", Given: w.Declaration}})
	if warnings == nil { // without it, a clone misses nothing else
		var parts []resolve.Origin
		for _, file := range w.DeclarationFiles()[1:] {
			parts = append(parts, resolve.Origin{What: "this part of the declaration", Given: file})
		}
		warnings = append(c.missingOrigins(append(parts, o.Resolved.Origins...)), c.missingOutput(o)...)
	}
	return warnings, c.ignores.Err()
}

func (c clone) missingOrigins(origins []resolve.Origin) []diag.Problem {
	var warnings []diag.Problem
	for _, from := range origins {
		rule := cmp.Or(c.ruleOnTheWay(from.Given), c.ruleOnTheWay(from.Location))
		if rule == nil && disk.Within(c.w.Repo.Root(), from.Location) {
			rule = from.Overlay.IgnoredBy
		}
		if rule != nil && !from.Personal && !from.Overlay.Remote {
			warnings = append(warnings, diag.Problem{
				Position: diag.Position{File: cmp.Or(from.Given, from.Location)},
				Message:  "git ignores " + from.What + failsInClones,
				Mend:     "drop the rule at " + showRule(c.w, rule) + ", or add it with git add --force",
			})
		}
	}
	return warnings
}

// ruleOnTheWay returns the rule that keeps a location of the repository out of a clone. It may
// lie in a nested repository, or behind a link, so the folders on the way are asked about too.
func (c clone) ruleOnTheWay(location string) *diag.Position {
	top := c.w.Repo.Root()
	if location == top || !disk.Within(top, location) {
		return nil
	}
	for name := range strings.SplitSeq(location[len(top):], string(filepath.Separator)) {
		if name == "" {
			continue
		}
		top = filepath.Join(top, name)
		info, err := c.w.FS.Lstat(top)
		isDir := err == nil && info.IsDir()
		if rule := c.ignores.Rule(top, isDir); rule != nil || !isDir {
			return rule
		}
	}
	return nil
}

func (c clone) missingOutput(o *Inspection) []diag.Problem {
	outputs := o.Resolved.CommittedFiles()
	files, rule := c.ignored(outputs)
	records, recordsRule := c.ignored(committedRecords(c.w, o))
	// That may be meant: each clone then applies for itself.
	if len(records) > 0 && len(files) == len(outputs) {
		return []diag.Problem{{
			Position: *recordsRule,
			Message:  "other clones get neither the ledger nor the output, so check fails there until they apply",
			Mend:     `to commit the ledger alone, drop these rules and declare output: "ignore"`,
		}}
	}
	var warnings []diag.Problem
	if len(files) > 0 {
		warnings = append(warnings, diag.Problem{
			Position: diag.Position{File: files[0]},
			Message: "git ignores " + text.Count(len(files), "file") + " that dotpack writes, this one among them" +
				failsInClones,
			Mend: "drop the rule at " + showRule(c.w, rule) +
				`, add them with git add --force, or declare output: "ignore"`,
		})
	}
	if len(records) > 0 {
		warnings = append(warnings, diag.Problem{
			Position: diag.Position{File: records[0]},
			Message: "git ignores " + text.Count(len(records), "file") + " of the ledger, this one among them" +
				failsInClones,
			Mend: "drop the rule at " + showRule(c.w, recordsRule) + ", or add them with git add --force",
		})
	}
	return warnings
}

// ignored returns the locations of those paths that git ignores, sorted, and the rule for the first.
func (c clone) ignored(paths map[string]bool) (locations []string, first *diag.Position) {
	names := slices.Sorted(maps.Keys(paths))
	rules := parallel.Map(names, func(name string) *diag.Position {
		return c.ignores.Rule(c.w.Root.Abs(name), false)
	})
	for i, rule := range rules {
		if rule != nil {
			locations, first = append(locations, c.w.Root.Abs(names[i])), cmp.Or(first, rule)
		}
	}
	return locations, first
}

// committedRecords returns the paths of the shared ledger's files, as the plan leaves them.
func committedRecords(w *workspace.Workspace, o *Inspection) map[string]bool {
	dir, records := o.Resolved.View.Real(w.Root.RecordsDir(false)), map[string]bool{}
	entries, _ := w.FS.ReadDir(w.Root.Abs(dir)) // the ledger has been read, or there is none
	for _, entry := range entries {
		if state.IsRecordName(entry.Name()) {
			records[dir+"/"+entry.Name()] = true
		}
	}
	for _, write := range o.Writes {
		if write.Content == nil {
			delete(records, write.Path)
		} else if path.Dir(write.Path) == dir {
			records[write.Path] = true
		}
	}
	return records
}

func showRule(w *workspace.Workspace, rule *diag.Position) string {
	return diag.Position{File: w.Display(rule.File), Line: rule.Line}.String()
}
