// Package limit states the bounds on input. Each lies far above real use; docs/limits.md lists them.
package limit

import "time"

const (
	// ParsedBytes bounds a file that is parsed: a declaration, a resource, a host's configuration.
	ParsedBytes = 64 << 20
	// CopiedBytes bounds a file that is only copied, such as a skill's asset.
	CopiedBytes = 1 << 30
	// Files bounds the files of one overlay.
	Files = 200_000
	// Depth bounds the nesting of folders, and of values in a document.
	Depth = 200
	// Values bounds the values that a document expands to through aliases.
	Values = 1_000_000
	// Links bounds the links followed to reach one file.
	Links = 40
	// EvaluationTime bounds one CUE evaluation.
	EvaluationTime = 10 * time.Second
	// EvaluationBytes bounds the memory of one CUE evaluation.
	EvaluationBytes = 768 << 20
)
