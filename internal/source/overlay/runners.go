package overlay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/claims/script"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// Runners returns the hooks and servers among the resources of a [Set].
func Runners(resources []*schema.Resource) []*script.Runner {
	var runners []*script.Runner
	for _, r := range resources {
		if !runs(r) {
			continue
		}
		text := strings.Join(commandStrings(r), "\n")
		runner := &script.Runner{
			ID:      r.ID(),
			Overlay: r.Overlay,
			Command: strings.ReplaceAll(commandLine(r), Variable, r.Installed),
			Text:    strings.ReplaceAll(text, Variable, r.Installed),
		}
		if runner.Text != text {
			runner.Dir = cmp.Or(r.PluginRoot, r.Installed)
		}
		runners = append(runners, runner)
	}
	return runners
}

func runs(r *schema.Resource) bool { return kind.Of(r.Kind).Runs }

// commandStrings returns the strings of a resource that runs commands, and none for any other.
func commandStrings(r *schema.Resource) []string {
	if !runs(r) {
		return nil
	}
	return stringsIn(r)
}

// stringsIn returns the strings of a resource that may hold a reference.
func stringsIn(r *schema.Resource) (all []string) {
	_ = resource.MapStrings(r, func(text string) string { // a kind with a row has a codec
		all = append(all, text)
		return text
	})
	return all
}

func commandLine(r *schema.Resource) string {
	if r.Server != nil {
		return strings.Join(append([]string{cmp.Or(r.Server.Command, r.Server.URL)}, r.Server.Args...), " ")
	}
	var commands []string
	for _, hook := range r.Hooks {
		commands = append(commands, hook.Command)
	}
	return strings.Join(slices.Compact(commands), "; ")
}

// leftOut is a plain file that is not installed.
type leftOut struct {
	state.Want
	at       diag.Position
	why, fix string
}

// requireScripts fails for each file that is left out although one of the overlay's hooks or servers needs it.
func (p *placer) requireScripts() {
	if len(p.leftOut) == 0 {
		return
	}
	wants, byPath := slices.Clone(p.plain), map[string]leftOut{}
	for _, file := range p.leftOut {
		wants, byPath[file.Path] = append(wants, file.Want), file
	}
	for _, group := range script.Find(p.in.FS, Runners(p.resources), wants) {
		for _, name := range group.Paths {
			if file, isLeftOut := byPath[name]; isLeftOut && group.Named {
				id := group.RunBy[0].ID
				found := problem(file.at, fmt.Sprintf("%s, or add %q to exclude", file.fix, id),
					"%s needs %s, which %s", id, file.File.Path, file.why)
				found.Resource = string(id)
				p.fail(found)
			}
		}
	}
}
