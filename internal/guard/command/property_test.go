package command_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/guard/command"
)

// spelled draws one of the ways to write text as one word.
func spelled(t *rapid.T, text string) string {
	var out strings.Builder
	for _, r := range text {
		ways := []string{shell.Quote(string(r)), `"` + shell.Escape(string(r)) + `"`}
		if r != '\n' {
			ways = append(ways, `\`+string(r))
		}
		out.WriteString(rapid.SampledFrom(ways).Draw(t, "quoting"))
	}
	return out.String()
}

// surrounded draws a script that runs a simple command.
func surrounded(t *rapid.T, text string) string {
	wrappers := []string{"env A=1 ", "sudo -u me ", "timeout 5 ", "nohup ", "command ", "xargs -n 1 "}
	text = strings.Join(rapid.SliceOfN(rapid.SampledFrom(wrappers), 0, 2).Draw(t, "wrappers"), "") + text
	text = rapid.SampledFrom([]string{"", "A=1 ", "2>/dev/null "}).Draw(t, "prefix") + text
	forms := []string{
		"a && %", "% || a", "a; %", "a | %", "( % )", "{ %; }", `a "$( % )"`, "if a; then %; fi", "f() { %; }",
		"for i in 1; do %; done", "a <( % )", "sh -c #", "bash -lc #", "eval #",
	}
	for _, form := range rapid.SliceOfN(rapid.SampledFrom(forms), 0, 4).Draw(t, "forms") {
		if strings.Contains(form, "#") {
			text = strings.Replace(form, "#", shell.Quote(text), 1)
		} else {
			text = strings.Replace(form, "%", text, 1)
		}
	}
	return text
}

func TestACommandIsFoundHoweverItIsWritten(t *testing.T) {
	root := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		name := "f" + rapid.StringMatching("[a-cé $'\"`*?{},;&|<>()#~\n]{0,6}").Draw(t, "name")
		text := surrounded(t, spelled(t, "cat")+" "+spelled(t, name))
		if _, ok := routeTo(text, "cat", name); !ok {
			t.Fatalf("no run in %s", text)
		}
		if !slices.ContainsFunc(command.Parse(text, command.Folders{Working: root}).Files(), func(f command.File) bool {
			return f.Location == filepath.Join(root, name) && f.Access == command.Read
		}) {
			t.Fatalf("no read in %s", text)
		}
	})
}

func TestQuotedTextDoesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := surrounded(t, "say "+shell.Quote(surrounded(t, "cat x >y")))
		if _, ok := routeTo(text, "cat", "x"); ok || len(command.Parse(text, command.Folders{}).Files()) > 0 {
			t.Fatalf("found a run or a file in %s", text)
		}
	})
}

func FuzzParseCommand(f *testing.F) {
	for _, seed := range []string{
		`A=1 sudo -u me git -C x push > y 2>&1`, `for f in {a,b} .e*; do cat "${f:-$(pwd)}"; done`, `cat "a`,
		"cd d && apply_patch <<-E\n*** Add File: $x\nE", `find . -name x -exec sh -c 'rm "$1"' sh {} +`,
		`echo a | xargs -I{} cp {} ~/b`, `cmd /c type a\b; Copy-Item -Path a -Destination b`, `tar czf a b; sed -i p $'c\n'`,
	} {
		f.Add(seed)
	}
	root := f.TempDir()
	folders := command.Folders{Project: root, Working: root, Home: root}
	f.Fuzz(func(t *testing.T, text string) {
		script := command.Parse(text, folders)
		for _, run := range script.Runs {
			if len(run.Words) == 0 || run.Part == 0 {
				t.Fatalf("an incomplete run: %+v", run)
			}
		}
		// Only without a slash do the globs stay in the test's own folder.
		if !strings.ContainsAny(text, `/\`) && !strings.Contains(text, "..") {
			for _, file := range script.Files() {
				if !filepath.IsAbs(file.Location) || filepath.Clean(file.Location) != file.Location {
					t.Fatalf("%q is no clean location", file.Location)
				}
			}
		}
		if command.OnlyReads(text) && len(script.Changes) > 0 {
			t.Fatal("a patch counts as only reading")
		}
		guarded := "git push\n" + text
		if _, ok := routeTo(guarded, "git", "push"); !ok && !command.Parse(guarded, folders).Cut {
			t.Fatal("the text hides the command before it")
		}
		// The parser refuses or drops these, as no shell is given them.
		if !utf8.ValidString(text) || strings.ContainsAny(text, "\x00\r") {
			return
		}
		runs := command.Parse("say "+shell.Quote(text), folders).Runs
		if len(runs) != 1 || !slices.Equal(runs[0].Words, []string{"say", text}) {
			t.Fatalf("in quotes it gives %+v", runs)
		}
	})
}
