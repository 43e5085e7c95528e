package overlay

import (
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/source/plugin"
	"github.com/dotpack/dotpack/schema"
)

// copiesFolder is the store's folder of whole copies.
const copiesFolder = "overlays"

func (l *layer) copyPath() string { return path.Join(l.in.Root.Store, copiesFolder, l.Name) }

// home returns the path that the variable stands for, whether or not anything is installed there.
func (l *layer) home() string {
	if l.Files == schema.FilesFlat {
		return l.in.Root.Store
	}
	return l.copyPath()
}

// isSource reports whether a path is the overlay's own folder.
func (l *layer) isSource(installed string) bool {
	location, _, err := disk.Resolve(l.in.FS, l.in.Root.Abs(installed))
	return err == nil && location == l.Dir
}

// readable returns an installed path as a model or a shell can follow it, where the store's variable may be unset.
func (l *layer) readable(installed string) string {
	if root := l.in.Root; root.User {
		if short, ok := root.Rel(root.Abs(installed)); ok && strings.HasPrefix(short, "~/") {
			return short
		}
	}
	return installed
}

// install decides how the plain files are installed, and points the resources at them.
func (l *layer) install(items []*item, hasResources bool) {
	l.confine(items)
	items = slices.DeleteFunc(items, l.needsPluginSystem)
	needy := l.rewriteReferences(items)
	switch {
	case l.SetupScript != "" && l.Files != schema.FilesFlat:
		l.Files = schema.FilesDir
	case l.Files == "" && hasResources && l.manifest.location == "" && len(needy) == 0:
		l.Files = schema.FilesNone
	case l.Files == "":
		l.Files = schema.FilesDir
	}
	if l.Files != schema.FilesNone || l.isSource(l.home()) {
		l.Installed, needy = l.home(), nil
	}
	for _, it := range needy {
		found := problem(it.Source, l.setting(`files: "dir"`)+", or exclude "+string(it.ID()),
			"%s needs the files of the overlay %q, which has files: \"none\"", it.ID(), l.Name)
		if found.Resource = string(it.ID()); isJSON(it.Kind) {
			l.fail(found)
		} else {
			l.warnings = append(l.warnings, found)
		}
	}
	for _, it := range items {
		if it.Installed = l.Installed; l.Installed != "" && it.site.plugin != nil && isJSON(it.Kind) {
			it.PluginRoot = path.Join(l.Installed, it.site.plugin.Dir)
		}
		l.resources = append(l.resources, it.Resource)
	}
	if l.SetupScript != "" {
		l.Installed = l.copyPath()
	}
	if l.Remote && !hasResources && l.manifest.location == "" && !l.HasSetup && l.declared.Files == "" && l.Via == "" {
		l.warn(l.at("source"), "point dir or paths at its resources", "the overlay %q has no resources and no %s, so it is only copied", l.Name, manifestFile)
	}
}

// needsPluginSystem warns of a hook or server that cannot run outside a host's own plugin system.
func (l *layer) needsPluginSystem(it *item) bool {
	reference := ""
	rewriteRun(it.Resource, func(text string) string {
		if reference == "" {
			reference = plugin.Unavailable(text)
		}
		return text
	})
	if reference != "" {
		warning := problem(it.Source, "declare it yourself with an environment variable in that place, and exclude this one",
			"%s is left out, since only a plugin system supplies %s", it.ID(), reference)
		warning.Resource = string(it.ID())
		l.warnings = append(l.warnings, warning)
	}
	return reference != ""
}

// rewriteReferences spells each reference to the overlay's folder as its reader needs, and returns the items that have one.
func (l *layer) rewriteReferences(items []*item) (needy []*item) {
	var skills []string
	for _, it := range items {
		dir, names, refers := ".", overlayVariables, false
		if it.site.plugin != nil {
			dir = it.site.plugin.Dir
		}
		if it.site.plugin != nil || isJSON(it.Kind) {
			names = allVariables
		}
		switch it.Kind {
		case schema.KindHook, schema.KindServer:
			rewriteRun(it.Resource, func(text string) string {
				refers = refers || mentions(text, names)
				return replaceReferences(text, names, path.Join(Variable, dir))
			})
		case schema.KindAgent, schema.KindCommand, schema.KindRule, schema.KindMemory:
			rewrite := func(text string) string {
				replaced := substitute(text, names, l.readable(path.Join(l.home(), dir)))
				refers = refers || replaced != text
				return replaced
			}
			it.Body, it.Fields = rewrite(it.Body), rewriteMap(it.Fields, rewrite)
		case schema.KindSkill:
			if strings.Contains(it.Body, "${"+plugin.RootVariable+"}") {
				skills = append(skills, it.Name)
			}
		}
		if refers {
			needy = append(needy, it)
		}
	}
	if skills != nil {
		l.warn(l.at(), "exclude a skill that depends on it", "skills are copied as they are, and these of the overlay %q mention ${%s}, which is not set for them: %s",
			l.Name, plugin.RootVariable, plugin.Sample(skills))
	}
	return needy
}
