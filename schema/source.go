package schema

import (
	_ "embed" // the schemas' text

	"github.com/dotpack/dotpack/internal/base/cueval"
)

var (
	//go:embed declaration.cue
	declarationSource string
	//go:embed spec.cue
	specSource string

	declarationSchema = cueval.NewSchema(declarationSource, rejectionFix)
	specSchema        = cueval.NewSchema(specSource, rejectionFix)
)

const rejectionFix = "compare the file with what `dotpack schema` prints"

// The definitions that Go refers to.
const (
	declarationDefinition = "#Declaration"
	personalDefinition    = "#Personal"
	specDefinition        = "#Spec"
	serverDefinition      = "#Server"
	hostDefinition        = "#Host"
	hostFieldsDefinition  = "#HostFields"
)

// Source returns the CUE schema of a declaration and of an agent's spec.
func Source() string { return declarationSource + "\n" + specSource }
