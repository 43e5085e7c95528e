package gitrepo

import "strings"

// Patched returns the files that the patches change. They must hold no rename.
func (r *Repo) Patched(patches []string) ([]string, error) {
	if len(patches) == 0 {
		return nil, nil
	}
	records, err := r.run(nil, append([]string{"apply", "--numstat", "-z", "--whitespace=nowarn", "--"}, patches...)...)
	for i, record := range records {
		fields := strings.SplitN(record, "\t", 3) // lines added, lines deleted, name
		records[i] = r.location(fields[len(fields)-1])
	}
	return records, err
}
