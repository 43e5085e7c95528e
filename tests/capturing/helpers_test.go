package capturing

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const (
	fourHosts = `hosts: ["claude-code", "codex", "gemini-cli", "opencode"]` + "\n"
	declared  = fourHosts + `overlays: main: source: "./src"` + "\n"
	skill     = "---\nname: review\ndescription: Review a change\n---\n\nRead the diff.\n"
)

type project struct {
	*testenv.Project
	t *testing.T
}

// applied returns a project in step, which declares ./src for four hosts unless the tree has a declaration.
func applied(t *testing.T, tree testenv.Tree) project {
	t.Helper()
	t.Parallel()
	all := testenv.Tree{"dotpack.cue": declared}
	maps.Copy(all, tree)
	p := project{testenv.NewProject(t, all), t}
	p.Must(0, "apply")
	return p
}

func (p project) read(name string) string {
	p.t.Helper()
	data, err := os.ReadFile(filepath.Join(p.Dir, name))
	if err != nil {
		p.t.Fatal(err)
	}
	return string(data)
}

func (p project) write(name, content string) { testenv.Write(p.t, p.Dir, testenv.Tree{name: content}) }

func (p project) remove(name string) {
	p.t.Helper()
	if err := os.RemoveAll(filepath.Join(p.Dir, name)); err != nil {
		p.t.Fatal(err)
	}
}

// edit replaces the first of each old text with the new one after it.
func (p project) edit(name string, pairs ...string) {
	p.t.Helper()
	content := p.read(name)
	for i := 0; i < len(pairs); i += 2 {
		holds(p.t, content, pairs[i])
		content = strings.Replace(content, pairs[i], pairs[i+1], 1)
	}
	p.write(name, content)
}

func (p project) is(name, want string) {
	p.t.Helper()
	if diff := cmp.Diff(want, p.read(name)); diff != "" {
		p.t.Errorf("%s (-want +got):\n%s", name, diff)
	}
}

func (p project) tree() testenv.Tree { return testenv.Read(p.t, p.Dir) }

func (p project) stillIs(before testenv.Tree) {
	p.t.Helper()
	if diff := cmp.Diff(before, p.tree()); diff != "" {
		p.t.Errorf("the project changed (-before +after):\n%s", diff)
	}
}

// spread captures, applies, and leaves nothing to do.
func (p project) spread(args ...string) {
	p.t.Helper()
	p.Must(0, append([]string{"capture"}, args...)...)
	p.Must(0, "apply")
	p.Must(0, "check")
	holds(p.t, p.Must(0, "capture").Stdout, "No changes")
}

// refuses expects a conflict that says each of the texts and changes nothing.
func (p project) refuses(texts ...string) string {
	p.t.Helper()
	before := p.tree()
	result := p.Must(2, "capture")
	holds(p.t, result.Stdout, texts...)
	p.stillIs(before)
	return result.Stdout + result.Stderr
}

func holds(t *testing.T, content string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(content, text) {
			t.Fatalf("%q is not in:\n%s", text, content)
		}
	}
}
