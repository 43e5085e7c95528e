package overlay

import (
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/value"
)

// Fetched is what comes with a source from whoever found it.
type Fetched struct {
	// PinFault says that the pin is not what the ref names, which is then RefCommit, if that is known.
	PinFault  *diag.Problem
	RefCommit string
	Services  Services // optional
}

// Services answer what this package cannot, since it neither fetches nor knows a host.
type Services interface {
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
