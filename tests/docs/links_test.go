package docs

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// links returns the relative targets in Markdown text.
func links(prose string) []string {
	var targets []string
	prose = regexp.MustCompile("``.*?``|`[^`\n]*`").ReplaceAllString(prose, "")
	for _, link := range regexp.MustCompile(`\]\(([^):\s]+)\)`).FindAllStringSubmatch(prose, -1) {
		targets = append(targets, link[1])
	}
	return targets
}

// anchors returns the names that GitHub gives to a page's headings.
func anchors(p page) []string {
	var names []string
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(p.prose, -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return names
}

func TestLinksResolve(t *testing.T) {
	for _, p := range manual(t) {
		for _, link := range links(p.prose) {
			file, anchor, _ := strings.Cut(link, "#")
			target := p.path
			if file != "" {
				target = path.Join(path.Dir(p.path), file)
			}
			if _, err := fs.Stat(repository, target); err != nil {
				t.Errorf("%s links to %s, which is not there", p.path, link)
			} else if anchor != "" && !slices.Contains(anchors(parsePage(target, read(t, target))), anchor) {
				t.Errorf("%s links to %s, which has no such heading", p.path, link)
			}
		}
	}
}

func TestAnIndexListsEveryPage(t *testing.T) {
	for _, page := range glob(t, "docs/*/*.md") {
		index := "README.md"
		if path.Dir(page) == path.Dir(referenceIndex) && page != referenceIndex {
			index = referenceIndex
		}
		rows := regexp.MustCompile(`(?m)^\|.*`).FindAllString(read(t, index), -1)
		leadsThere := func(link string) bool { return path.Join(path.Dir(index), link) == page }
		if !slices.ContainsFunc(links(strings.Join(rows, "\n")), leadsThere) {
			t.Errorf("no table in %s links to %s", index, page)
		}
	}
}
