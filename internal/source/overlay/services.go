package overlay

import (
	"io/fs"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/value"
)

// Fetched is what comes with a source from whoever found it.
type Fetched struct {
	// PinFault says that the pin is not what the ref names, which is then RefCommit, if that is known.
	PinFault  *diag.Problem
	RefCommit string
	// Modes are a dependency's file modes that the cache's disk cannot hold. Input.FS has those of the other sources.
	Modes    map[string]fs.FileMode
	Services Services // optional
}

// Services answer what this package cannot, since it neither fetches nor knows a host.
type Services interface {
	// FindDependencies adds the source of each dependency to in.Sources. It is called only if there is one.
	FindDependencies(in Input) error
	// Grants reports whether the value at a key of a server's entry lets an agent do more on some host.
	Grants(key value.Path, v value.Value) bool
}

// services returns nil if the sources came with none.
func (in *Input) services() Services {
	for _, declared := range in.Config.Overlays {
		if services := in.Sources[declared.Name].Services; services != nil {
			return services
		}
	}
	return nil
}
