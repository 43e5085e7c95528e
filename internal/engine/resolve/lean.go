package resolve

import (
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/disk/statcache"
	"github.com/dotpack/dotpack/internal/git/gitrepo"
	"github.com/dotpack/dotpack/schema"
)

// Content takes more memory than all else in a run, and most of it is never written.
// A lean resolution drops each piece once it has been used.

// dropCopies drops the files that are only copied. One that has to be written is read again.
func (r *resolver) dropCopies() {
	for _, l := range r.Layers {
		for _, resource := range l.Resources {
			for i := 1; i < len(resource.Files); i++ { // the first is SKILL.md, which may need repair
				r.stream(&resource.Files[i])
			}
		}
		for i := range l.Files {
			r.stream(&l.Files[i].File)
		}
	}
}

func (r *resolver) stream(file *schema.File) {
	if file.Source == "" || file.Hash == "" {
		return
	}
	// Only the real file system can be streamed from, but nothing is ever written from the index.
	switch disk.Unamended(r.w.FS).(type) {
	case disk.OS, *statcache.Recorder, *gitrepo.IndexFS:
		file.Data = nil
	}
}

// dropRendered drops the resources' text, and keeps only the hash of each file that is as recorded.
func (r *resolver) dropRendered() {
	inOwnForm := map[schema.ID]bool{} // their fields are needed to verify the host's copy
	for _, claim := range claims.WithWritten(r.Ledger) {
		if claim.Rendered != "" {
			inOwnForm[claim.Resource] = true
		}
	}
	for _, l := range r.Layers {
		for _, resource := range l.Resources {
			if !inOwnForm[resource.ID()] {
				resource.Body, resource.Description, resource.Fields, resource.Files = "", "", nil, nil
			}
		}
	}
	for i := range r.Wants {
		file := &r.Wants[i].File
		r.stream(file)
		if len(file.Data) == 0 || file.Source != "" {
			continue
		}
		file.Hash = digest.Content(file.Data)
		if file.Hash == r.View.GeneratedHash(r.Wants[i].Path) {
			file.Data = nil
		}
	}
}
