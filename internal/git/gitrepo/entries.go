package gitrepo

import (
	"bytes"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/index"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/disk"
)

// entry is one line of the index.
type entry struct {
	name, id     string
	mode         fs.FileMode // a submodule is a folder
	unmerged     bool
	intentToAdd  bool
	skipWorktree bool
}

// Bits of an entry's flags, as the index format defines them.
const (
	flagIntentToAdd  = 1 << 29
	flagSkipWorktree = 1 << 30
)

// entries lists the index. Only --debug tells an intent to add from a staged empty file.
func (r *Repo) entries() ([]entry, error) {
	out, err := r.largeOutput(r.command("ls-files", "-z", "--stage", "--debug"), nil, r.indexSize()*5/2)
	entries := make([]entry, 0, strings.Count(out, "\x00"))
	for out != "" {
		var line, flags string
		line, out, _ = strings.Cut(out, "\x00")
		_, out, _ = strings.Cut(out, "flags: ")
		flags, out, _ = strings.Cut(out, "\n")
		head, name, _ := strings.Cut(line, "\t")
		mode, head, _ := strings.Cut(head, " ")
		id, stage, _ := strings.Cut(head, " ")
		bits, err := strconv.ParseUint(flags, 16, 32)
		if err != nil || len(stage) != 1 {
			return nil, diag.Problem{Message: "this version of git lists its index in an unknown form", Mend: "update dotpack"}
		}
		entries = append(entries, entry{
			name: name, id: id, mode: fileMode(mode), unmerged: stage != "0",
			intentToAdd: bits&flagIntentToAdd != 0, skipWorktree: bits&flagSkipWorktree != 0,
		})
	}
	return entries, err
}

// indexSize tells how long a listing of the index will be: its names take about half of it.
func (r *Repo) indexSize() int {
	info, err := os.Stat(r.indexFile())
	if err != nil {
		return 0
	}
	return int(min(info.Size(), limit.ParsedBytes))
}

func fileMode(octal string) fs.FileMode {
	switch octal {
	case "100755":
		return 0o755
	case "120000":
		return fs.ModeSymlink | 0o777
	case "160000":
		return folderMode
	}
	return 0o644
}

// decodeIndex gives the names and modes in the index, without the git program.
// It cannot read one that is split or sparse, or has SHA-256 ids.
func (r *Repo) decodeIndex() ([]entry, bool) {
	data, err := disk.ReadFile(disk.OS{}, r.indexFile())
	var decoded index.Index
	if err != nil || index.NewDecoder(bytes.NewReader(data)).Decode(&decoded) != nil {
		return nil, disk.IsAbsent(err)
	}
	entries := make([]entry, len(decoded.Entries))
	for i, listed := range decoded.Entries {
		entries[i] = entry{name: listed.Name, mode: fileMode(strconv.FormatUint(uint64(listed.Mode), 8))}
	}
	return entries, true
}
