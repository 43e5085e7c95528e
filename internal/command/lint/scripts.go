package lint

import (
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/claims/script"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/guard/command"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/schema"
)

// overlayFolder stands for [overlay.Variable] in a command that is parsed, so that no quoting hides it.
const overlayFolder = "/AGENTS_OVERLAY_DIR"

// otherFolder matches the variables that people write where they mean [overlay.Variable].
var otherFolder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\$\{?\w*(OVERLAY|PROJECT|PLUGIN_ROOT|PLUGIN_DIR)\w*\}?/`)
})

// checkScripts finds the overlay's scripts that a resource runs or names, and that are not there or cannot be run.
func (r *review) checkScripts(resource *schema.Resource) {
	inFolder := strings.NewReplacer(overlay.Variable, overlayFolder).Replace
	for _, hook := range resource.Hooks {
		dir := ""
		for _, run := range command.Parse(inFolder(hook.Command), command.Folders{}).Runs {
			if len(run.Words) == 2 && run.Words[0] == "cd" {
				dir = run.Words[1]
			}
			for i, word := range run.Words {
				r.checkWord(resource, dir, word, i == 0)
			}
		}
	}
	if server := resource.Server; server != nil {
		dir := inFolder(pick.Text(server.Extra.Get("cwd")))
		for i, word := range slices.Concat([]string{server.Command}, server.Args) {
			r.checkWord(resource, dir, inFolder(word), i == 0)
		}
	}
	r.checkNamedScripts(resource)
}

// checkWord looks at the program or an argument of a hook or a server, which starts in dir.
func (r *review) checkWord(resource *schema.Resource, dir, word string, isProgram bool) {
	if isProgram && !strings.Contains(word, "/") || !isProgram && !script.HasCodeName(word) {
		return
	}
	isRelative := !path.IsAbs(word) && !strings.HasPrefix(word, "-") && !strings.ContainsAny(word, "$~=:")
	if strings.HasPrefix(dir, overlayFolder) && isRelative {
		word = path.Join(dir, word)
	}
	name, isOwn := strings.CutPrefix(word, overlayFolder+"/")
	if name = otherFolder().ReplaceAllString(name, ""); strings.ContainsAny(name, "$*?{`") || !filepath.IsLocal(name) {
		return
	}
	location := filepath.Join(r.Overlay.Dir, name)
	_, info, _ := r.guard.Resolve(location)
	isFile := info != nil && !info.IsDir()
	report := func(rule Rule, fix, what string) {
		r.add(rule, r.about(resource, resource.Source.File, path.Base(name), fix, "%s runs %s", resource.ID(), what))
	}
	switch {
	case !isOwn:
		if isFile {
			report(MissingScript, "write "+overlay.Variable+"/"+path.Clean(name),
				word+", which does not lead to the overlay's file")
		}
	case r.HasSetup: // that may build it, or set its mode
	case info == nil || isProgram && !isFile:
		report(MissingScript, r.suggest(location, "add the file, or correct the path"),
			name+", which is no file of the overlay")
	case !isProgram || runtime.GOOS == "windows":
	case info.Mode()&0o100 == 0:
		report(NotExecutable, "make it executable and commit that, or put its interpreter in front",
			name+", which is not executable")
	case r.namesInterpreterWithCR(location):
		report(NotExecutable, "save it with LF line endings", name+", whose #! line ends in CRLF")
	}
}

func (r *review) namesInterpreterWithCR(location string) bool {
	data, _ := disk.ReadFile(r.guard, location) // the engine reports a file that it cannot read
	first, _, _ := strings.Cut(string(data), "\n")
	return strings.HasPrefix(first, "#!") && strings.HasSuffix(first, "\r")
}

// namedScript matches a path in a text from the overlay's installed files, or from the folder of a skill.
var namedScript = sync.OnceValue(func() *regexp.Regexp {
	const start = `\.agents/overlays/[^/\s]+/|(?:AGENTS_OVERLAY|SKILL)_DIR\}?"?/|\{baseDir\}/`
	return regexp.MustCompile(`(` + start + `)([\w./-]*\w)([*<{$\[]?)`)
})

// checkNamedScripts looks at the scripts that the text of a skill or a page tells a model to run.
func (r *review) checkNamedScripts(resource *schema.Resource) {
	for _, match := range namedScript().FindAllStringSubmatch(resource.Body, -1) {
		from, name, dir := match[1], match[2], r.Overlay.Dir
		switch isInOverlay := strings.HasPrefix(from, "."); {
		case r.HasSetup || match[3] != "" || !script.HasCodeName(name) || !isPath(name):
			continue
		case strings.HasPrefix(from, "AGENTS_OVERLAY"): // it is not filled in where most such paths lead nowhere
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
