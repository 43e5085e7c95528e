package patch_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/dotpack/dotpack/internal/guard/patch"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestMain(m *testing.M) {
	testenv.SeedProperties("300")
	os.Exit(m.Run())
}

const sample = `*** Begin Patch
*** Add File: a b.txt
+one
+
*** Update File: src/x.go
*** Move to: src/y.go
@@ func main() {
 context
-old
+new
*** End of File
*** Delete File: gone
*** End Patch`

func TestParse(t *testing.T) {
	whole := []patch.Change{
		{Action: patch.Add, Path: "a b.txt", New: "one\n\n"},
		{Action: patch.Update, Path: "src/x.go", MoveTo: "src/y.go", Old: "old\n", New: "new\n"},
		{Action: patch.Delete, Path: "gone"},
	}
	for name, test := range map[string]struct {
		text string
		want []patch.Change
	}{
		"each action":     {sample, whole},
		"CRLF":            {strings.ReplaceAll(sample, "\n", "\r\n"), whole},
		"a here-document": {"cat <<'EOF'\n" + sample + "\nEOF\n", whole},
		"no patch":        {"+one\n-two\n*** Add File:\n*** Move to: x", nil},
		"white space":     {"\t*** Delete File:\ufeffa\u00a0", []patch.Change{{Action: patch.Delete, Path: "a"}}},
		"a header as content": {"*** Update File: a\n *** Delete File: b\n+*** Delete File: c", []patch.Change{
			{Action: patch.Update, Path: "a", New: "*** Delete File: c\n"},
		}},
		"an indented header, which one host obeys and one skips": {"*** Add File: a\n *** Add File: b\n+x", []patch.Change{
			{Action: patch.Add, Path: "a", New: "x\n"}, {Action: patch.Add, Path: "b", New: "x\n"},
		}},
		"a header that is context to one host, after one that the other skips": {
			"*** Delete File: a\n *** Update File: b\n+x\n*** Add File: c\n *** Delete File: d", []patch.Change{
				{Action: patch.Delete, Path: "a"}, {Action: patch.Update, Path: "b", New: "x\n"},
				{Action: patch.Add, Path: "c"}, {Action: patch.Delete, Path: "d"},
			},
		},
	} {
		if diff := cmp.Diff(test.want, patch.Parse(test.text)); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func write(changes []patch.Change) string {
	var out strings.Builder
	for _, c := range changes {
		out.WriteString("*** " + []string{"", "Add", "Update", "Delete"}[c.Action] + " File: " + c.Path + "\n")
		if c.MoveTo != "" {
			out.WriteString("*** Move to: " + c.MoveTo + "\n")
		}
		if c.Action == patch.Update {
			out.WriteString("@@\n *** Add File: context\n")
		}
		for line := range strings.Lines(c.Old) {
			out.WriteString("-" + line)
		}
		for line := range strings.Lines(c.New) {
			out.WriteString("+" + line)
		}
	}
	return "*** Begin Patch\n" + out.String() + "*** End Patch\n"
}

func TestAWrittenPatchReadsBack(t *testing.T) {
	paths := rapid.StringMatching(`[a-zé./*]([a-z :/]{0,6}[a-z])?`)
	lines := rapid.StringMatching(`((\*\*\* (Add File|Move to): x|\*\*\* End Patch|[-+@ a-z]{0,5})\n){0,3}`)
	change := rapid.Custom(func(t *rapid.T) patch.Change {
		c := patch.Change{Action: patch.Action(rapid.IntRange(1, 3).Draw(t, "action")), Path: paths.Draw(t, "path")}
		if c.Action != patch.Delete {
			c.New = lines.Draw(t, "new")
		}
		if c.Action == patch.Update {
			c.Old, c.MoveTo = lines.Draw(t, "old"), rapid.OneOf(paths, rapid.Just("")).Draw(t, "move")
		}
		return c
	})
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOfN(change, 1, 4).Draw(t, "changes")
		text := rapid.SampledFrom([]string{"", "\n  ", "<<EOF\n"}).Draw(t, "before") + write(want)
		text = strings.ReplaceAll(text, "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline"))
		if diff := cmp.Diff(want, patch.Parse(text)); diff != "" {
			t.Fatal(diff)
		}
	})
}

func FuzzParsePatch(f *testing.F) {
	f.Add(sample)
	f.Add("*** Add File: a\n *** Update File: b\n*** Move to: c\n-x\n+y\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		changes := patch.Parse(text)
		size := 0
		for _, c := range changes {
			if c.Path == "" || !strings.Contains(text, c.Path) || !strings.Contains(text, c.MoveTo) {
				t.Fatalf("%+v has a path that the patch lacks", c)
			}
			size += len(c.Old) + len(c.New)
		}
		if size > 2*len(text) {
			t.Fatalf("%d bytes became %d", len(text), size)
		}
		if once := patch.Parse(strings.ReplaceAll(text, "\r", "")); !slices.Equal(patch.Parse(write(once)), once) {
			t.Fatal("the changes differ once they are written and read again")
		}
		last := patch.Change{Action: patch.Add, Path: "guarded", New: "secret\n"}
		if got := patch.Parse(text + "\n*** Add File: guarded\n+secret"); len(got) == 0 || got[len(got)-1] != last {
			t.Fatalf("the text hides a change that follows it: %+v", got)
		}
	})
}
