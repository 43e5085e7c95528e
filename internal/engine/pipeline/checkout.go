package pipeline

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/disk/statcache"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// A checkout may differ from what is committed in its line endings, executable bits and links.
// The plan does not depend on that, and warns of what will not work on this disk.

// bitNotStaged is the cause of a conflict that only git can fix.
const bitNotStaged plan.Cause = "not executable in git"

// checkoutReview adapts one plan to its checkout.
type checkoutReview struct {
	w        *workspace.Workspace
	resolved *resolve.Resolved

	askGit    func() map[string]bool
	askedGit  bool
	mutex     sync.Mutex
	converted []string // the scripts that git checked out with CRLF
}

func reviewCheckout(w *workspace.Workspace, resolved *resolve.Resolved) *checkoutReview {
	c := &checkoutReview{w: w, resolved: resolved}
	c.askGit = sync.OnceValue(func() map[string]bool {
		var tops []string
		for i := range resolved.Wants {
			top, _, _ := strings.Cut(resolved.View.Real(resolved.Wants[i].Path), "/")
			tops = append(tops, w.Root.Abs(top))
		}
		c.askedGit = true
		converted, _ := w.Repo.ConvertedToCRLF(w.FS, sets.Union(tops)) // if git cannot say, the script is repaired
		return converted
	})
	return c
}

// isConverted reports whether a script has CRLF only by this person's settings of git.
func (c *checkoutReview) isConverted(location string) bool {
	if c.w.Repo == nil || c.w.Root.User || c.w.Staged || !c.askGit()[location] {
		return false
	}
	for _, file := range c.w.Repo.AttributeFiles(location) {
		c.w.Exists(file) // for the stat cache
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.converted = append(c.converted, location)
	return true
}

func (c *checkoutReview) lacksModes() bool { return c.w.Checkout != nil && c.w.Checkout.NoModes }

// disk returns the files for the planner. Where only git's index holds modes, a file that was installed
// as executable stays so for the planner, since writing it again would not give the index the bit.
func (c *checkoutReview) disk() disk.FS {
	if recorder, isRecorded := c.w.FS.(*statcache.Recorder); isRecorded {
		return recorder.Comparing()
	} else if !c.lacksModes() {
		return c.w.FS
	}
	modes := map[string]fs.FileMode{}
	for _, claim := range claims.WithWritten(c.resolved.Ledger) {
		location, info := c.resolved.View.Find(claim.Path)
		if claim.Executable && info != nil && info.Mode().IsRegular() {
			modes[location] = 0o755
		}
	}
	return disk.WithModes(c.w.FS, modes)
}

// report adds to an outcome what the checkout keeps from working, here or in other clones.
func (c *checkoutReview) report(o *Outcome) {
	if len(c.converted) > 0 {
		slices.Sort(c.converted)
		name, _ := c.w.Root.Rel(c.converted[0])
		o.Warnings = append(o.Warnings, diag.Problem{
			Position: diag.Position{File: name},
			Message: "git checked out " + text.Count(len(c.converted), "script") +
				" with CRLF line endings, this one among them, which a shell may fail to run",
			Mend: fmt.Sprintf("add a line such as `%s text eol=lf` to .gitattributes, then run `dotpack apply`", name),
		})
	}
	if c.lacksModes() {
		c.reportModes(o)
	}
	if c.w.Checkout != nil && c.w.Checkout.NoLinks && !c.w.Staged {
		c.reportLinks(o)
	}
}

// reportModes names the executable files that a commit would hold without the bit.
func (c *checkoutReview) reportModes(o *Outcome) {
	written, wasExecutable := map[string]bool{}, map[string]bool{}
	for _, write := range o.Writes {
		written[write.Path] = true
	}
	for _, claim := range c.resolved.Ledger.Claims() {
		wasExecutable[claim.Path] = wasExecutable[claim.Path] || claim.Executable
	}
	for _, skip := range o.Skips {
		wasExecutable[skip.Path] = false // the file is the user's
	}
	var pending, sources []string
	ignoresOutput := c.resolved.Layers[0].Config.Output == schema.OutputIgnore
	for i := range c.resolved.Wants {
		want := &c.resolved.Wants[i]
		name := c.resolved.View.Real(want.Path)
		isExecutable := want.File.Executable || wasExecutable[name]
		if want.Form != state.FormFile || want.Personal || !isExecutable || c.resolved.IsUnmanaged(&want.Claim) {
			continue
		}
		if source := want.File.Source; c.lacksBit(source) && c.w.Checkout.IsSetOnDisk(source) {
			sources = append(sources, source)
		}
		location := c.w.Root.Abs(name)
		switch _, isTracked := c.w.Checkout.IndexMode(location); {
		case !want.File.Executable || !c.lacksBit(location):
		case ignoresOutput && !isTracked && len(want.RunBy) == 0: // its line in .gitignore may be yet to come
		case written[name]:
			pending = append(pending, location)
		case isTracked && wasExecutable[name]:
			o.Conflicts = append(o.Conflicts, plan.Conflict{
				Subject: plan.Subject{
					Path: name, Resource: want.Resource, Overlay: want.Overlay, Hosts: append([]string{}, want.Hosts...),
				},
				Cause: bitNotStaged,
				Mend:  "run " + c.chmodCommand(location),
			})
		}
	}
	locations := sets.Union(sources, pending)
	ignored, _ := c.w.Repo.Ignored(locations) // without git, the advice is given for all
	locations = slices.DeleteFunc(locations, func(location string) bool { return ignored[location] })
	if len(locations) > 0 {
		o.Warnings = append(o.Warnings, diag.Problem{
			Position: diag.Position{File: locations[0]},
			Message: "core.fileMode is off, so git will commit " + text.Count(len(locations), "file") +
				" without the executable bit, this one among them",
			Mend: "after `git add`, run " + c.chmodCommand(locations...),
		})
	}
}

// lacksBit reports whether a file of the work tree is not executable in the index, or is not there yet.
func (c *checkoutReview) lacksBit(location string) bool {
	mode, _ := c.w.Checkout.IndexMode(location)
	return disk.Within(c.w.Repo.Root(), location) && mode&0o100 == 0
}

// chmodCommand names the files from the working directory, where it will be run.
func (c *checkoutReview) chmodCommand(locations ...string) string {
	words := []string{"git", "update-index", "--chmod=+x"}
	for _, location := range locations {
		name, _ := filepath.Rel(c.w.Dir, location) // both are absolute
		if strings.HasPrefix(name, "-") {
			name = "./" + name
		}
		words = append(words, shell.Word(filepath.ToSlash(name)))
	}
	return "`" + strings.Join(words, " ") + "`"
}

// reportLinks names the links that dotpack has followed and a host cannot.
func (c *checkoutReview) reportLinks(o *Outcome) {
	files := c.w.Checkout.Over(disk.Unamended(c.w.FS))
	for _, link := range c.w.Checkout.Links() {
		if hosts := c.readersOf(link); len(hosts) > 0 && files.IsTextLink(link) {
			o.Warnings = append(o.Warnings, diag.Problem{
				Position: diag.Position{File: link},
				Message: "is a link that git checked out as text; dotpack follows it, but " +
					strings.Join(hosts, ", ") + " cannot in this checkout",
				Mend: "clone with `git clone -c core.symlinks=true`, which on Windows needs Developer Mode",
			})
		}
	}
}

// readersOf returns the declared hosts that read at, below or around a location.
func (c *checkoutReview) readersOf(location string) []string {
	var hosts []string
	for _, l := range c.resolved.Layers {
		for _, name := range l.Hosts {
			host, _ := c.w.Registry.Host(name)
			for _, kind := range schema.Kinds() {
				for _, place := range host.Reads(kind, schema.ScopeProject, c.w.Root) {
					read := c.w.Root.Abs(place.Path)
					if disk.Within(read, location) || disk.Within(location, read) {
						hosts = append(hosts, name)
					}
				}
			}
		}
	}
	return sets.Union(hosts)
}
