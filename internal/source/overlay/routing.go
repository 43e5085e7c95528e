package overlay

import (
	"path"
	"strings"
	"unicode"

	"github.com/dotpack/dotpack/internal/disk"
)

// checkPointers warns of each path in a routing line that means one of the overlay's files, but will not reach it.
func (p *placer) checkPointers(line string) {
	isSeparator := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("`'\"()[]<>,;*→", r) }
	for word := range strings.FieldsFuncSeq(line, isSeparator) {
		word, _, _ = strings.Cut(word, "#")
		p.checkPointer(strings.TrimRight(word, ".:!?"))
	}
}

func (p *placer) checkPointer(word string) {
	warn := func(fix, cause string) {
		p.warn(p.manifest.mention(word), fix, "a routing line points at %s, "+cause, word, p.Name)
	}
	name, usesVariable := strings.CutPrefix(replaceReferences(word, overlayVariables, Variable), Variable+"/")
	switch {
	case !usesVariable:
		if name := p.fileMeant(word); name != "" && !p.reaches(word, name) {
			warn(p.pointerFix(word, name), "where the overlay %q does not install that file")
		}
	case name != "" && p.tree.find(name) == nil:
		warn("correct the path, or add the file", "which the overlay %q does not have")
	case p.Installed == "":
		warn(p.fixBySetting(`files: "dir"`), "but the files of the overlay %q are not installed")
	}
}

// fileMeant returns the overlay's file that a word of a routing line names, or "".
func (p *placer) fileMeant(word string) string {
	name := word
	inCopy := copiesFolder + "/" + p.Name + "/"
	for _, prefix := range []string{"~/", "$HOME/", "./", ".agents/", "$AGENTS_HOME/", "${AGENTS_HOME}/", inCopy} {
		name = strings.TrimPrefix(name, prefix)
	}
	if e := p.tree.find(name); e == nil || e.dir || !strings.Contains(word, "/") {
		return ""
	}
	return path.Clean(name)
}

// target returns the location that a word of a routing line leads to, or "" if that lies outside the scope.
func (p *placer) target(word string) string {
	word = strings.NewReplacer("$HOME/", "~/", "${AGENTS_HOME}/", "$AGENTS_HOME/").Replace(word)
	root := p.root
	if rest, ok := strings.CutPrefix(word, "$AGENTS_HOME/"); ok && root.User {
		word = root.Store + "/" + rest
	}
	if !root.User && strings.ContainsAny(word[:1], "~$") {
		return ""
	}
	return root.Abs(word)
}

// reaches reports whether a word leads to the installed copy of a file, or to some file of the user's.
func (p *placer) reaches(word, name string) bool {
	target := p.target(word)
	if target == "" {
		return false
	}
	for _, installed := range []string{p.Installed, p.installDir()} {
		if p.Installed != "" && target == p.root.Abs(installed+"/"+name) {
			return true
		}
	}
	location, info, _ := disk.Resolve(p.in.FS, target) // what cannot be resolved is not reached
	return info != nil && !p.in.Output.isGenerated(location)
}

func (p *placer) pointerFix(word, name string) string {
	root := p.root
	switch p.target(word) {
	case root.Abs(root.Store + "/" + name):
		return p.fixBySetting(`files: "flat"`)
	case root.Abs(p.copyPath() + "/" + name):
		return p.fixBySetting(`files: "dir"`)
	}
	fix := "write " + Variable + "/" + name + " in the line"
	if !root.User && strings.ContainsAny(word[:1], "~$") {
		fix += `, or declare the overlay in the user scope with files: "flat"`
	}
	return fix
}
