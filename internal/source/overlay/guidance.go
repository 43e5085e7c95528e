package overlay

import (
	"bytes"
	"path"
	"strings"
	"unicode"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/markdown"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/schema"
)

// compose gathers what the manifest adds to the managed block.
func (l *layer) compose(chosen *selection) {
	r := &schema.Resource{Kind: schema.KindOverlay, Name: l.Name, Overlay: l.Name, Rank: l.Rank, Source: inFile(l.manifest.location), Description: l.Description}
	if r.Hosts = chosen.hostsFor(r.ID()); len(r.Hosts) == 0 {
		return
	}
	home := l.readable(l.home())
	var rules []string
	for _, name := range l.manifest.rules {
		if bullets := l.alwaysOn(name); bullets != "" {
			rules = append(rules, substitute(bullets, overlayVariables, home))
		}
	}
	r.Body = strings.Join(rules, "\n")
	for _, line := range l.manifest.routing {
		if line = strings.TrimSpace(text.LF(line)); line != "" {
			l.checkPointers(line)
			r.Routing = append(r.Routing, substitute(line, overlayVariables, home))
		}
	}
	if l.Installed != "" {
		r.Installed = l.home()
	}
	if r.Body != "" || r.Routing != nil {
		l.guidance = r
	}
}

// alwaysOn returns the rules of a file that the manifest lists.
func (l *layer) alwaysOn(name string) string {
	e := l.tree.find(name)
	if e == nil || e.dir {
		l.warn(l.manifest.mention(name), "add the file, or remove it from rules", "the rules file %q of the overlay %q does not exist", name, l.Name)
		return ""
	}
	data, err := l.tree.bytes(e)
	var source string
	if err == nil {
		source, err = text.Decode(data)
	}
	if err != nil {
		l.reject("", diag.InFile(e.location, err))
		return ""
	}
	bullets := Bullets(source)
	if bullets == "" {
		l.warn(inFile(e.location), "start each rule with a bullet such as `- **Tests**: …`", "is listed in rules, but has no line that starts with `- **`")
	}
	return bullets
}

// Bullets returns the always-on rules in a file's text: from the first bold bullet up to the next heading.
func Bullets(source string) string {
	var fence markdown.Fence
	var bullets strings.Builder
	for line := range strings.Lines(source) {
		isProse, hasBegun := !fence.Quotes(line), bullets.Len() > 0
		if hasBegun && isProse && strings.HasPrefix(line, "## ") {
			break
		} else if hasBegun || isProse && strings.HasPrefix(line, "- **") {
			bullets.WriteString(line)
		}
	}
	return strings.TrimSpace(bullets.String())
}

// checkFences warns of a code fence that is left open in a text for the managed block, which is read from data.
func checkFences(r *schema.Resource, data []byte) []diag.Problem {
	if r.Kind != schema.KindMemory && (r.Kind != schema.KindRule || len(r.Globs) > 0) {
		return nil
	}
	line := markdown.Unclosed(r.Body)
	if line == 0 {
		return nil
	}
	line += bytes.Count(data, []byte("\n")) - strings.Count(r.Body, "\n") // the lines of the frontmatter
	return []diag.Problem{problem(diag.Position{Line: line}, "close it", "this code fence is never closed, so all that follows it in the managed block reads as code")}
}

// checkPointers warns of each path in a routing line that means one of the overlay's files, but will not reach it.
func (l *layer) checkPointers(line string) {
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("`'\"()[]<>,;*→", r) }) {
		word, _, _ = strings.Cut(word, "#")
		word = strings.TrimRight(word, ".:!?")
		if name, ok := strings.CutPrefix(replaceReferences(word, overlayVariables, Variable), Variable+"/"); ok {
			if name != "" && l.tree.find(name) == nil {
				l.warn(l.manifest.mention(word), "correct the path, or add the file", "a routing line points at %s, which the overlay %q does not have", word, l.Name)
			} else if l.Installed == "" {
				l.warn(l.manifest.mention(word), l.setting(`files: "dir"`), "a routing line points at %s, but the files of the overlay %q are not installed", word, l.Name)
			}
		} else if name := l.fileMeant(word); name != "" && !l.reaches(word, name) {
			l.warn(l.manifest.mention(word), l.pointerFix(word, name), "a routing line points at %s, where the overlay %q does not install that file", word, l.Name)
		}
	}
}

// fileMeant returns the overlay's file that a word of a routing line names, or "".
func (l *layer) fileMeant(word string) string {
	name := word
	for _, prefix := range []string{"~/", "$HOME/", "./", ".agents/", "$AGENTS_HOME/", "${AGENTS_HOME}/", copiesFolder + "/" + l.Name + "/"} {
		name = strings.TrimPrefix(name, prefix)
	}
	if e := l.tree.find(name); e == nil || e.dir || !strings.Contains(word, "/") {
		return ""
	}
	return path.Clean(name)
}

// target returns the location that a word of a routing line leads to, or "" if that lies outside the scope.
func (l *layer) target(word string) string {
	word = strings.NewReplacer("$HOME/", "~/", "${AGENTS_HOME}/", "$AGENTS_HOME/").Replace(word)
	root := l.in.Root
	if rest, ok := strings.CutPrefix(word, "$AGENTS_HOME/"); ok && root.User {
		word = root.Store + "/" + rest
	}
	if !root.User && strings.ContainsAny(word[:1], "~$") {
		return ""
	}
	return root.Abs(word)
}

func (l *layer) reaches(word, name string) bool {
	target := l.target(word)
	if target == "" {
		return false
	}
	for _, installed := range []string{l.Installed, l.home()} {
		if l.Installed != "" && target == l.in.Root.Abs(installed+"/"+name) {
			return true
		}
	}
	location, info, _ := disk.Resolve(l.in.FS, target) // what cannot be resolved is not reached
	return info != nil && (l.in.Generated == nil || !l.in.Generated(location))
}

func (l *layer) pointerFix(word, name string) string {
	root := l.in.Root
	switch l.target(word) {
	case root.Abs(root.Store + "/" + name):
		return l.setting(`files: "flat"`)
	case root.Abs(l.copyPath() + "/" + name):
		return l.setting(`files: "dir"`)
	}
	fix := "write " + Variable + "/" + name + " in the line"
	if !root.User && strings.ContainsAny(word[:1], "~$") {
		fix += `, or declare the overlay in the user scope with files: "flat"`
	}
	return fix
}
