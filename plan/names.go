package plan

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/dedupe"
	"github.com/dotpack/dotpack/internal/disk"
)

// checkNames catches the names of new files that would break a checkout on Windows or macOS.
func (p *planner) checkNames() error {
	isNew := func(t *target) bool { return !t.exists && slices.ContainsFunc(t.slots, (*slot).writesContent) }
	if !slices.ContainsFunc(p.targets, isNew) {
		return nil
	}
	var problems []error
	spellings, listings := map[string]string{}, map[string]map[string]string{}
	removed := p.removedPaths()
	for _, t := range p.targets {
		if !slices.ContainsFunc(t.slots, (*slot).isWanted) {
			continue
		}
		for name := t.Path; name != "." && spellings[disk.FoldCase(name)] != name; name = path.Dir(name) {
			if other, taken := spellings[disk.FoldCase(name)]; taken {
				problems = append(problems, caseClash(t, name, other))
				break
			}
			spellings[disk.FoldCase(name)] = name
			if why := forbiddenOnWindows(path.Base(name)); why != "" && isNew(t) {
				problem := nameProblem(t, name, "cannot exist on Windows: "+why)
				if runtime.GOOS == "windows" {
					problems = append(problems, problem)
				}
				p.plan.Warnings = append(p.plan.Warnings, problem)
			}
		}
		if isNew(t) && t.obstacle == nil {
			p.warnOfNeighbour(t, listings, removed)
		}
	}
	return dedupe.Errors(errors.Join(problems...))
}

// warnOfNeighbour warns if the outermost thing that a file creates differs only by case from what stays beside it.
func (p *planner) warnOfNeighbour(t *target, listings map[string]map[string]string, removed map[string]bool) {
	name, location := t.outermostNew()
	names := p.listing(filepath.Dir(location), listings)
	key := disk.FoldCase(path.Base(name))
	if other, taken := names[key]; taken && other != path.Base(name) {
		delete(names, key)
		neighbour := path.Join(path.Dir(name), other)
		if p.firstRemaining(neighbour, filepath.Join(filepath.Dir(location), other), removed) != "" {
			p.plan.Warnings = append(p.plan.Warnings, caseClash(t, name, neighbour))
		}
	}
}

func forbiddenOnWindows(name string) string {
	if i := strings.IndexFunc(name, func(r rune) bool { return r < ' ' || strings.ContainsRune(`<>:"|?*`, r) }); i >= 0 {
		return fmt.Sprintf("a name may not hold %q", name[i])
	}
	if strings.HasSuffix(name, ".") || strings.HasSuffix(name, " ") {
		return "a name may not end in a dot or a space"
	}
	stem, _, _ := strings.Cut(name, ".")
	stem = strings.ToUpper(stem)
	isPort := len(stem) == 4 && (stem[:3] == "COM" || stem[:3] == "LPT") && '1' <= stem[3] && stem[3] <= '9'
	if isPort || slices.Contains([]string{"CON", "PRN", "AUX", "NUL"}, stem) {
		return stem + " is the name of a device"
	}
	return ""
}

func caseClash(t *target, name, other string) diag.Problem {
	return nameProblem(t, name, "differs only by case from "+other+", so macOS and Windows take them for one")
}

func nameProblem(t *target, name, message string) diag.Problem {
	resource := string(t.slots[0].claim().Resource)
	return diag.Problem{
		Position: diag.Position{File: name}, Resource: resource,
		Message: message, Mend: "rename it in the source of " + resource + ", or exclude that",
	}
}
