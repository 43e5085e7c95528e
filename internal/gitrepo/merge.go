package gitrepo

import (
	"io"
	"strings"

	"github.com/dotpack/dotpack/internal/gitrepo/gitprog"
)

// mergeSides names the commits that a merge in progress, or one just committed, has joined.
var mergeSides = []string{"HEAD", "MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD^", "HEAD^1", "HEAD^2"}

// MergedVersions returns the files below dir that hold some text, as each side of the latest merge had them.
// A side that does not exist or cannot be read gives none.
func (r *Repo) MergedVersions(dir, holding string) [][]byte {
	name, ok := r.name(dir)
	if !ok {
		return nil
	}
	var versions [][]byte
	for _, side := range mergeSides {
		objects, _ := r.run(nil, "grep", "-l", "-z", "-F", "-e", holding, side, "--", ":(literal)"+name)
		for _, object := range objects {
			if strings.Contains(object, "\n") {
				continue
			}
			_ = r.objects.Read(object, func(blob gitprog.Object) error {
				data, err := io.ReadAll(blob.Body)
				versions = append(versions, data)
				return err
			})
		}
	}
	return versions
}
