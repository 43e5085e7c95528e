package lint

import (
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/internal/claims/script"
	"github.com/dotpack/dotpack/internal/guard/command"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/schema"
)

// overlayFolder stands for [overlay.Variable] in a command that is parsed, so that no quoting hides it.
const overlayFolder = "/AGENTS_OVERLAY_DIR/"

// checkScripts finds the overlay's scripts that a resource runs or names, and that are not there or cannot be run.
func (r *review) checkScripts(resource *schema.Resource) {
	inFolder := strings.NewReplacer(overlay.Variable+"/", overlayFolder).Replace
	for _, hook := range resource.Hooks {
		for _, run := range command.Parse(inFolder(hook.Command), command.Folders{}).Runs {
			for i, word := range run.Words {
				r.checkWord(resource, word, i == 0)
			}
		}
	}
	if server := resource.Server; server != nil {
		r.checkWord(resource, inFolder(server.Command), true)
		for _, arg := range server.Args {
			r.checkWord(resource, inFolder(arg), false)
		}
	}
	r.checkNamedScripts(resource)
}

// checkWord looks at the program or an argument of a hook or a server.
func (r *review) checkWord(resource *schema.Resource, word string, isProgram bool) {
	name, isOwn := strings.CutPrefix(word, overlayFolder)
	if !isProgram && !script.HasCodeName(name) || strings.ContainsAny(name, "$*?{`") || !filepath.IsLocal(name) {
		return
	}
	location, source := filepath.Join(r.Overlay.Dir, name), resource.Source.File
	_, info, _ := r.guard.Resolve(location)
	switch base := path.Base(name); {
	case !isOwn:
		if info != nil && !info.IsDir() && (!isProgram || strings.Contains(name, "/")) {
			r.add(MissingScript, r.about(resource, source, base, "write "+overlay.Variable+"/"+path.Clean(name),
				"%s runs %s from the user's project, and not from the overlay", resource.ID(), name))
		}
	case r.HasSetup: // that may build it, or set its mode
	case info == nil:
		r.add(MissingScript, r.about(resource, source, base, r.suggest(location, "add the file, or correct the path"),
			"%s runs %s, which the overlay does not have", resource.ID(), name))
	case isProgram && info.Mode()&0o100 == 0 && runtime.GOOS != "windows":
		r.add(NotExecutable, r.about(resource, source, base,
			"make it executable and commit that, or put its interpreter in front",
			"%s runs %s, which is not executable", resource.ID(), name))
	}
}

// namedScript matches a path in a text from the overlay's installed files, or from the folder of a skill.
var namedScript = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\.agents/overlays/[^/\s]+/|SKILL_DIR\}?"?/|\{baseDir\}/)([\w./-]*\w)([*<{$\[]?)`)
})

// checkNamedScripts looks at the scripts that the text of a skill or a page tells a model to run.
func (r *review) checkNamedScripts(resource *schema.Resource) {
	for _, match := range namedScript().FindAllStringSubmatch(resource.Body, -1) {
		from, name, dir := match[1], match[2], r.Overlay.Dir
		switch isInOverlay := strings.HasPrefix(from, "."); {
		case r.HasSetup || match[3] != "" || !script.HasCodeName(name) || !isPath(name):
			continue
		case isInOverlay && from != r.Installed+"/", !isInOverlay && resource.Files == nil:
			continue
		case !isInOverlay:
			dir = filepath.Dir(resource.Source.File)
		}
		if location := filepath.Join(dir, name); !r.exists(location) {
			r.add(MissingScript, r.about(resource, resource.Source.File, path.Base(name),
				r.suggest(location, "add the file, or correct the path"), "%s names %s, which is not there", resource.ID(), name))
		}
	}
}
