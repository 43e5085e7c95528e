package resolve

import (
	"fmt"
	"path"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/git/fetch"
)

// checkSubmodules refuses an overlay whose dir lies in a submodule, and names those that lie in one taken whole.
// A submodule is fetched only as an overlay of its own, which has its own pin.
func (r *resolver) checkSubmodules(declared site, fetched fetch.Result) error {
	if r.isSurvey {
		return nil
	}
	name, at, source := declared.Name, declared.locate("source"), fetch.Redact(declared.Source)
	modules, err := fetched.Submodules(declared.Source)
	if err != nil && declared.Include == nil {
		r.Warnings = append(r.Warnings, withPosition(at, diag.All(err))...)
	}
	add := "`dotpack add " + shell.Word(source) + " --dir "
	dir := strings.TrimSuffix(path.Join("/", declared.Dir), "/") + "/"
	var inside []string
	for _, module := range modules {
		switch folder := "/" + module.Path + "/"; {
		case strings.HasPrefix(dir, folder):
			return diag.Problem{
				Position: declared.locate("dir"),
				Message:  fmt.Sprintf("the dir of the overlay %q lies in the submodule %s", name, module.Path),
				Mend:     "remove the overlay, and run " + add + shell.Word(declared.Dir) + "`, which declares that repository",
			}
		case strings.HasPrefix(folder, dir):
			inside = append(inside, module.Path)
		}
	}
	if inside != nil && declared.Include == nil {
		r.Warnings = append(r.Warnings, diag.Problem{
			Position: at,
			Message:  "overlay " + name + ": " + source + ": submodules are not fetched: " + text.Some(inside, 3),
			Mend:     "if you need one, add it as an overlay of its own, as with " + add + shell.Word(inside[0]) + "`",
		})
	}
	return nil
}
