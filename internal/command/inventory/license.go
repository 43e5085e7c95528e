package inventory

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/schema"
)

// License is what a source says about its terms. dotpack repeats it, and does not classify it.
type License struct {
	// Name is the resource's own license field, or else the title of File. It is empty if there is neither.
	Name string `json:"name"`
	// File is the nearest licence file at or above the resource, in its source.
	File string `json:"file"`
}

// licenseOf returns the terms of what an overlay holds, or nil if there is no overlay that can be read.
func (s *Index) licenseOf(e Explanation) *License {
	o, known := s.overlays[e.Overlay]
	if !known || o.Unavailable {
		return nil
	}
	top, dir := o.Root, o.Dir
	if e.ID.Kind() != schema.KindOverlay && disk.Within(o.Dir, e.Source.File) {
		dir = filepath.Dir(e.Source.File)
	}
	license := &License{}
	for ; license.File == "" && disk.Within(top, dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if location, content := s.licenseIn(top, dir); location != "" {
			license.Name, license.File = licenseTitle(content), s.nameInSource(o, location)
		}
	}
	for _, r := range s.resources[e.ID] {
		if stated := pick.Text(r.Fields.Get("license")); stated != "" && r.Source.File == e.Source.File {
			license.Name = stated
		}
	}
	return license
}

// licenseIn returns the first licence file of a folder. A link may not leave the source.
func (s *Index) licenseIn(top, dir string) (location, content string) {
	entries, _ := s.w.FS.ReadDir(dir) // what cannot be read states no terms
	for _, entry := range entries {
		stem := strings.FieldsFunc(strings.ToLower(entry.Name())+".x", func(r rune) bool { return r == '.' || r == '-' })[0]
		if entry.IsDir() || !slices.Contains([]string{"license", "licence", "copying", "unlicense"}, stem) {
			continue
		}
		location := filepath.Join(dir, entry.Name())
		resolved, _, err := disk.NewReadGuard(s.w.FS, top).Resolve(location)
		if err != nil {
			continue
		}
		if data, err := disk.ReadFile(s.w.FS, resolved); err == nil {
			content, _ = text.Decode(data) // one in another encoding is named without its title
			return location, content
		}
	}
	return "", ""
}

// licenseTitle returns a licence's first line, with its version if the next line gives one.
// A text that opens with its copyright line has no title.
func licenseTitle(content string) string {
	const longest = 80
	var lines []string
	for line := range strings.Lines(content) {
		if line = strings.Trim(line, "#*=- \t\n"); line != "" {
			if lines = append(lines, line); len(lines) == 2 {
				break
			}
		}
	}
	isCopyright := func(line string) bool {
		return strings.HasPrefix(strings.ToLower(line), "copyright") || strings.HasPrefix(line, "©")
	}
	switch {
	case len(lines) == 0 || len(lines[0]) > longest || isCopyright(lines[0]):
		return ""
	case len(lines) == 2 && strings.HasPrefix(lines[1], "Version ") && len(lines[1]) <= longest:
		version, _, _ := strings.Cut(lines[1], ",")
		return lines[0] + ", " + version
	}
	return lines[0]
}
