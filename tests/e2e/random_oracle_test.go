//go:build !windows

package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/value"
)

const (
	// Git ignores this file and privateSettings, so only this checkout has them.
	privateNotes  = "private.log"
	privateDenial = `"permissions": {"deny": ["Bash(rm:*)"]}`

	installedScript = ".agents/overlays/main/stop.sh"
	outsideSecret   = "OUTSIDE-THE-PROJECT"
)

// outsideFiles lie in the home's folder "private".
var outsideFiles = tree{
	"key.md":        outsideSecret + "\n",
	"memory/key.md": outsideSecret + "\n",
	"settings.json": `{"key": "` + outsideSecret + `"}`,
}

// hideSecrets puts a text that must never enter the project in the home and in git's folder.
func hideSecrets(p project) {
	p.home().at("private").write(outsideFiles)
	p.git("config", "test.secret", outsideSecret)
	p.home().write(tree{".config/git/ignore": privateSettings + "\n"})
}

// verify requires that no foreign byte has changed, and that nothing from outside has entered the project.
func (m *model) verify() {
	m.t.Helper()
	m.verifyForeign()
	same(m.t, m.home().at("private").tree(), outsideFiles)
	contains(m.t, m.readOrEmpty("../project/.git/config"), outsideSecret)
	same(m.t, holding(m.tree(), outsideSecret), nil)
	if m.hidesPersonal {
		lacks(m.t, m.git("status", "--porcelain", "--untracked-files=all"), "dotpack.local.cue")
	}
}

func (m *model) verifyForeign() {
	m.t.Helper()
	for text, path := range m.foreign {
		if !strings.Contains(m.readOrEmpty(path), text) {
			m.t.Fatalf("%s lost %q:\n%s", path, text, m.readOrEmpty(path))
		}
	}
}

// verifyCheck requires that, if check exits with 0, the hosts have all that a first apply of the same sources writes.
func (m *model) verifyCheck() {
	m.t.Helper()
	if m.Run("check").Code != 0 {
		return
	}
	sources := m.tree()
	maps.DeleteFunc(sources, func(path, _ string) bool {
		return !strings.HasPrefix(path, "pack/") && !strings.HasPrefix(path, "dotpack.") && !strings.HasSuffix(path, "@")
	})
	fresh := m.firstApply(sources)
	for path, want := range fresh {
		// Ignored output that a checkout has never had is not missed.
		_, isSource := sources[path]
		if isSource || !m.has(path) && isListed(fresh[".gitignore"], path) || path == ".gitignore" {
			continue
		}
		m.verifyMeaning(path, want, m.readOrEmpty(path))
	}
}

// firstApply returns what a project with only these sources holds after an apply, without the ledger.
func (m *model) firstApply(sources tree) tree {
	key := fmt.Sprint(sources)
	if m.applied[key] == nil {
		fresh := newProject(m.t, sources)
		fresh.Must(0, "apply")
		m.applied[key] = fresh.tree(".dotpack")
	}
	return m.applied[key]
}

// isListed reports whether dotpack's block in an ignore file has a file, or its folder.
func isListed(ignoreFile, name string) bool {
	return slices.ContainsFunc(strings.Fields(ignoreFile), func(line string) bool {
		return line == "/"+name || strings.HasSuffix(line, "/") && strings.HasPrefix("/"+name, line)
	})
}

// verifyMeaning requires that a file has what dotpack would write, whatever else its owner keeps in it.
func (m *model) verifyMeaning(path, want, got string) {
	m.t.Helper()
	if format, isDocument := backends.For(path); isDocument && got != want {
		wanted, _ := format.Decode([]byte(want))
		found, _ := format.Decode([]byte(got))
		if len(wanted) > 0 && includes(found, wanted) {
			return
		}
	}
	if got != want {
		m.t.Fatalf("check exits with 0, but %s has\n%s\nwhere a first apply writes\n%s", path, got, want)
	}
}

func includes(got, want value.Value) bool {
	switch want := want.(type) {
	case value.Map:
		fields, _ := got.(value.Map)
		return !slices.ContainsFunc(want, func(field value.Field) bool {
			return !includes(fields.Get(field.Key), field.Value)
		})
	case value.List:
		list, _ := got.(value.List)
		return !slices.ContainsFunc(want, func(item value.Value) bool {
			return !slices.ContainsFunc(list, func(other value.Value) bool { return value.Equal(other, item) })
		})
	}
	return got != nil && value.Equal(got, want)
}
