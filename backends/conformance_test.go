package backends_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/value"
)

// runSuite holds one file to the promises, in each of its variants.
func runSuite(t *testing.T, name, src string) {
	e := editorFor(t, name)
	for _, variant := range variants(src) {
		patched := e.conform(variant, withEntries(name, e.decode(variant)))
		if strings.Contains(variant, "\r\n") && !hasBareLF(variant) && hasBareLF(patched) {
			t.Fatalf("LF in a CRLF file: %q", patched)
		}
	}
}

// growEverywhere adds to every collection of a file, and returns the refusal if there is one.
func growEverywhere(t *testing.T, name, src string) error {
	e := editorFor(t, name)
	for _, first := range []bool{false, true} {
		for _, added := range []value.Value{value.String("x"), server} {
			want, _ := everywhere(e.decode(src), first, added).(value.Map)
			if _, err := e.Patch([]byte(src), want); err != nil {
				return err
			}
			e.conform(src, want)
		}
	}
	return nil
}

func isTree(name string) bool {
	return !strings.HasSuffix(name, ".md") && !strings.HasSuffix(name, ".gitignore")
}

func TestSamples(t *testing.T) {
	for extension, sources := range samples {
		for i, src := range sources {
			t.Run(fmt.Sprint(extension, i), func(t *testing.T) {
				runSuite(t, extension, src)
				if !isTree(extension) {
					return
				}
				if err := growEverywhere(t, extension, src); err != nil {
					t.Fatal(err)
				}
			})
		}
	}
}

func TestFormatsAreFoundByExtension(t *testing.T) {
	for _, name := range []string{
		"a/.mcp.json", "opencode.jsonc", "config.toml", "a.yaml", "a.YML", "AGENTS.md", "a/.gitignore",
	} {
		editorFor(t, name)
	}
	if _, ok := backends.For("script.sh"); ok {
		t.Error("found a format for .sh")
	}
}

// eachFile runs check on each file of a known format in a folder.
func eachFile(t *testing.T, dir string, check func(t *testing.T, name, src string)) {
	root, count := os.DirFS(dir), 0
	err := fs.WalkDir(root, ".", func(name string, _ fs.DirEntry, err error) error {
		if _, known := backends.For(name); !known || err != nil {
			return err
		}
		data, err := fs.ReadFile(root, name)
		count++
		t.Run(name, func(t *testing.T) { check(t, name, string(data)) })
		return err
	})
	if err != nil || count == 0 {
		t.Fatalf("read %d files: %v", count, err)
	}
	t.Logf("%d files", count)
}

func TestRealFilesAreNeverRefused(t *testing.T) {
	const anchored = "hermes-config/anchors.yaml" // it takes our entries, but not an edit that its aliases would repeat
	testenv.EachCorpus(t, "targets", func(t *testing.T, dir string) {
		eachFile(t, dir, func(t *testing.T, name, src string) {
			runSuite(t, name, src)
			if !isTree(name) {
				return
			}
			err := growEverywhere(t, name, src)
			if name == anchored {
				if err == nil || !strings.Contains(err.Error(), "shared through an anchor") {
					t.Fatalf("got %v, want a refusal to edit the anchored map", err)
				}
			} else if err != nil {
				t.Fatal(err)
			}
		})
	})
}

func TestInvalidFilesAreRefused(t *testing.T) {
	eachFile(t, testenv.Corpus("targets-invalid"), func(t *testing.T, name, src string) {
		if _, err := editorFor(t, name).Decode([]byte(src)); err == nil || diag.All(err)[0].Line == 0 {
			t.Errorf("got %v, want a problem with a line", err)
		}
	})
}

// The test suites of the three languages hold forms that no configuration file has. These are all that are refused.
func TestLanguageSuites(t *testing.T) {
	refused := map[string][]string{}
	eachFile(t, testenv.Shared(t, "conformance"), func(t *testing.T, name, src string) {
		_, err := editorFor(t, name).Decode([]byte(src))
		stage := "read: "
		if err == nil {
			runSuite(t, name, src)
			stage, err = "edit everywhere: ", growEverywhere(t, name, src)
		}
		if err != nil {
			cause := diag.All(err)[0].Message
			if _, what, found := strings.Cut(cause, ": it is "); found {
				cause = what
			}
			refused[stage+cause] = append(refused[stage+cause], strings.TrimSuffix(filepath.Base(name), ".yaml"))
		}
	})
	got := map[string]string{}
	for _, cause := range slices.Sorted(maps.Keys(refused)) {
		got[cause] = strings.Join(refused[cause], " ")
		t.Logf("%d refused: %s", len(refused[cause]), cause)
	}
	if diff := cmp.Diff(suiteRefusals, got); diff != "" {
		t.Errorf("refusals (-want +got):\n%s", diff)
	}
}

var suiteRefusals = map[string]string{
	"edit everywhere: shared through an anchor": "26DV 7BMT BU8L SKE5 U3XV UGM3",
	"read: the top level is a map with non-string keys, not a map of settings": "6BFJ 6PBE DFF7 LX3P M2N8-01 " +
		"M5DY Q9WF RZP5 SBG9 X38W XW4D",

	// Corners of YAML 1.2 that the parser lacks.
	"read: is not valid YAML: did not find expected ',' or '}'": "4MUZ-00 4MUZ-01 4MUZ-02 5MUD K3WX VJP3-01 WZ62",

	"read: is not valid YAML: did not find expected alphabetic or numeric character":        "W5VH",
	"read: is not valid YAML: did not find expected key":                                    "2JQS 6M2F NHX8 S3PD SM9W-01",
	"read: is not valid YAML: did not find expected node content":                           "58MP FRK4",
	"read: is not valid YAML: found a tab character that violates indentation":              "DK95-04",
	"read: is not valid YAML: found a tab character where an indentation space is expected": "96NN-00 96NN-01 Y79Y-001",
	"read: is not valid YAML: found character that cannot start any token":                  "A2M4 DK95-00 DK95-03 Q5MG",
	"read: is not valid YAML: found unknown escape character":                               "3UYS",
	"read: is not valid YAML: mapping values are not allowed in this context":               "2SXE",
}
