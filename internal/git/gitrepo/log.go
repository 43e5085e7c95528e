package gitrepo

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/sets"
)

// Commit is one commit of the repository.
type Commit struct {
	ID      string `json:"commit"`
	Author  string `json:"author"`
	Date    string `json:"date"` // the author's, in RFC 3339
	Subject string `json:"subject"`
}

// FileLog is what the history of HEAD says about one file. A commit that is not known is zero.
type FileLog struct {
	Added, Changed Commit // the latest of each; Changed only if it follows Added
	// IsCut says that the file is older than a shallow clone's history.
	IsCut bool
}

// FileLogs returns, by location, the log of each of the files that HEAD has. It walks the history once.
func (r *Repo) FileLogs(locations []string) (map[string]FileLog, error) {
	wanted := r.byName(locations)
	if len(wanted) == 0 {
		return nil, nil
	}
	records, err := r.run(nil, slices.Concat([]string{
		"log", "-z", "--name-status", "--root", "--no-renames", "--no-follow", "--no-show-signature", "--encoding=UTF-8",
		"--format=%x01%H%n%P%n%aN%n%aI%n%s", "--ignore-missing", "HEAD", "--",
	}, pathspecs(slices.Sorted(maps.Keys(wanted))))...)
	logs := map[string]FileLog{}
	var commit Commit
	var isBoundary bool
	for i := 0; i < len(records); i++ {
		if header, isHeader := strings.CutPrefix(records[i], "\x01"); isHeader {
			fields := append(strings.SplitN(header, "\n", 5), "", "", "", "")
			commit = Commit{ID: fields[0], Author: fields[2], Date: fields[3], Subject: fields[4]}
			isBoundary = fields[1] == "" && r.isShallow()
			continue
		}
		status := strings.TrimSpace(records[i])
		if i++; i == len(records) || wanted[records[i]] == "" {
			continue
		}
		location := wanted[records[i]]
		log := logs[location]
		switch {
		case status == "A" && isBoundary:
			log.IsCut = true
		case status == "A":
			log.Added = commit
		case status != "D" && log.Changed.ID == "":
			log.Changed = commit
		}
		logs[location] = log
		if status == "A" || status == "D" {
			delete(wanted, records[i]) // what came before is another file of that name
		}
	}
	return logs, err
}

// pathspecs names a few files one by one, and many by their folders, since git tries each pathspec on each file.
func pathspecs(names []string) []string {
	const few = 20
	specs := make([]string, len(names))
	for i, name := range names {
		if len(names) > few {
			name, _, _ = strings.Cut(path.Clean(name), "/")
		}
		specs[i] = ":(top,literal)" + name
	}
	return sets.Union(specs)
}
