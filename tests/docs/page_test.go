package docs

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// page is a Markdown file, split into its fenced examples and the rest.
type page struct {
	path     string // from the top of the repository
	prose    string
	examples []example
}

type example struct {
	line           int
	language, text string
	// notes has the HTML comments above the fence, by their first word.
	notes map[string]string
}

var repository = os.DirFS(testenv.ModuleDir())

// manual returns the pages that this package answers for.
func manual(t *testing.T) []page {
	t.Helper()
	var pages []page
	top := []string{"README.md", "CONTRIBUTING.md"}
	for _, path := range slices.Concat(top, glob(t, "docs/*/*.md"), glob(t, "docs/*/*/*.md")) {
		pages = append(pages, parsePage(path, read(t, path)))
	}
	return pages
}

func glob(t *testing.T, pattern string) []string {
	t.Helper()
	paths, err := fs.Glob(repository, pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	return paths
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := fs.ReadFile(repository, path)
	if err != nil {
		t.Error(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func parsePage(path, text string) page {
	opening := regexp.MustCompile("^( *)(```+|~~~+) *(\\w*)")
	note := regexp.MustCompile(`^ *<!-- (before|output|file|save|fixture): (.*) -->$`)
	p, notes, lines := page{path: path}, map[string]string{}, strings.Split(text, "\n")
	for i := 0; i < len(lines); i++ {
		if found := note.FindStringSubmatch(lines[i]); found != nil {
			notes[found[1]] = found[2]
			continue
		}
		if found := opening.FindStringSubmatch(lines[i]); found != nil {
			e := example{line: i + 1, language: found[3], notes: notes}
			for i++; i < len(lines) && strings.TrimSpace(lines[i]) != found[2]; i++ {
				e.text += strings.TrimPrefix(lines[i], found[1]) + "\n"
			}
			p.examples = append(p.examples, e)
		} else {
			p.prose += lines[i] + "\n"
		}
		notes = map[string]string{}
	}
	return p
}

// section returns the prose below a heading, up to the next heading of any level.
func section(t *testing.T, path, heading string) string {
	t.Helper()
	for _, part := range regexp.MustCompile(`(?m)^#+ `).Split(parsePage(path, read(t, path)).prose, -1) {
		if text, found := strings.CutPrefix(part, heading+"\n"); found {
			return text
		}
	}
	t.Fatalf("%s has no heading %q", path, heading)
	return ""
}

// table returns the cells below the head of the first table whose head starts with the given text.
func table(t *testing.T, path, head string) [][]string {
	t.Helper()
	_, rest, found := strings.Cut(read(t, path), "\n| "+head)
	if !found {
		t.Fatalf("%s has no table that starts with %q", path, head)
	}
	rest, _, _ = strings.Cut(rest, "\n\n")
	var rows [][]string
	for _, line := range strings.Split(strings.TrimSpace(rest), "\n")[2:] {
		rows = append(rows, strings.Split(strings.Trim(line, "| "), " | "))
	}
	return rows
}

// codeSpans returns what stands between backquotes.
func codeSpans(prose string) []string {
	var spans []string
	for _, span := range regexp.MustCompile("``.*?``|`([^`\n]+)`").FindAllStringSubmatch(prose, -1) {
		if span[1] != "" {
			spans = append(spans, span[1])
		}
	}
	return spans
}

// file returns the path at which the example belongs, if it is a file.
func (e example) file() string {
	if path := e.notes["file"]; path != "" {
		return path
	}
	if title := regexp.MustCompile(`^(?://|#) (\S+\.\w+)\n`).FindStringSubmatch(e.text); title != nil {
		return title[1]
	}
	if e.language == "cue" {
		return "dotpack.cue"
	}
	return ""
}
