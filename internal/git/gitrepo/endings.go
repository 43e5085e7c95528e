package gitrepo

import (
	"path/filepath"
	"runtime"
	"strings"

	"github.com/dotpack/dotpack/internal/disk"
)

const attributesFile = ".gitattributes"

// ConvertedToCRLF returns the files at or below some locations that are committed with LF, and that this person's
// settings check out with CRLF. A file whose attributes set eol is not among them.
func (r *Repo) ConvertedToCRLF(fsys disk.FS, locations []string) (map[string]bool, error) {
	s, _, err := r.readSettings(fsys)
	if err == nil { // Git for Windows sets core.autocrlf in a file of its own, which only git can find
		s, err = r.settingsFromGit(fsys, s)
	}
	convertsText := s.eol == "crlf" || s.eol != "lf" && runtime.GOOS == "windows"
	if err != nil || !s.autoCRLF && !convertsText {
		return nil, err
	}
	args := []string{"ls-files", "-z", "--eol", "--"}
	for name := range r.byName(locations) {
		args = append(args, ":(literal)"+name)
	}
	lines, err := r.run(nil, args...)
	converted := map[string]bool{}
	for _, line := range lines { // "i/lf w/crlf attr/text=auto", a tab, and the name
		info, name, _ := strings.Cut(line, "\t")
		switch strings.Join(strings.Fields(info), " ") {
		case "i/lf w/crlf attr/":
			converted[r.location(name)] = s.autoCRLF
		case "i/lf w/crlf attr/text", "i/lf w/crlf attr/text=auto":
			converted[r.location(name)] = true
		}
	}
	return converted, err
}

// AttributeFiles returns the files of the repository that can give a file attributes. They need not exist.
func (r *Repo) AttributeFiles(location string) []string {
	files := []string{filepath.Join(r.commonDir, "info", "attributes")}
	for location != r.root && disk.Within(r.root, location) {
		location = filepath.Dir(location)
		files = append(files, filepath.Join(location, attributesFile))
	}
	return files
}
