// Package limit states the bounds on input. Each lies far above real use; docs/reference/limits.md lists them.
package limit

import "time"

const (
	// ParsedBytes bounds a file that is parsed: a declaration, a resource, a host's configuration.
	ParsedBytes = 64 << 20
	// CopiedBytes bounds a file that is only copied, such as a skill's asset.
	CopiedBytes = 1 << 30
	// Files bounds the files of one overlay.
	Files = 200_000
	// Hosts bounds the definitions of hosts in one store, each of which may take as long to evaluate as a declaration.
	Hosts = 64
	// Dependencies bounds the overlays that those of one declaration depend on, each of which is a download.
	Dependencies = 100
	// DependencyDepth bounds a chain of overlays that depend on one another.
	DependencyDepth = 8
	// Depth bounds the nesting of folders, and of values in a document.
	Depth = 200
	// Values bounds the values that a document expands to through aliases.
	Values = 1_000_000
	// ManifestBytes bounds an overlay.toml.
	ManifestBytes = 1 << 20
	// PromptBytes bounds the specs and composed prompts of one declaration's agents together.
	PromptBytes = 32 << 20
	// Fields bounds the fields of one map in a resource, and the items of its lists of tools and globs.
	Fields = 2000
	// Growth bounds how many times its own size a text may expand to, and how often one file or source may be listed.
	Growth = 32
	// PatternBytes bounds one glob or hook matcher.
	PatternBytes = 4 << 10
	// Alternatives bounds the globs that the braces of one glob expand to.
	Alternatives = 1000
	// TagPrefixBytes bounds the prefix in a YAML %TAG directive, which the parser copies into each value that uses it.
	TagPrefixBytes = 256
	// RepeatedFiles bounds the files and folders that links make a declaration's overlays hold again.
	RepeatedFiles = 50_000
	// RepeatedBytes bounds the size of those, with their paths.
	RepeatedBytes = 256 << 20
	// SharedFiles bounds the files from outside a skill that are installed in it because it links to them.
	SharedFiles = 64
	// SharedBytes bounds the size of those.
	SharedBytes = 8 << 20
	// Links bounds the links followed to reach one file.
	Links = 40
	// CommandBytes bounds a shell command that is matched against rules.
	CommandBytes = 1 << 20
	// CommandSteps bounds the nodes, words and files visited in it, which loops multiply.
	CommandSteps = 100_000
	// CommandWordBytes bounds the text of all its words, which variables multiply.
	CommandWordBytes = 16 << 20
	// CommandLayers bounds the wrappers and shells around one program.
	CommandLayers = 32
	// CommandFrames bounds the stack while a command is parsed.
	CommandFrames = 4000
	// GlobEntries bounds the folder entries that the globs of one command are compared with.
	GlobEntries = 20_000
	// EvaluationTime bounds one CUE evaluation.
	EvaluationTime = 10 * time.Second
	// ComputedBytes bounds what the text of a declaration's values may add to the size of its file.
	ComputedBytes = 4 << 20
	// EvaluationBytes bounds the memory of one CUE evaluation.
	EvaluationBytes = 768 << 20
)

// Expanded bounds the bytes that aliases or braces may make of a text of the given size.
// It is in proportion, since many small files that each came close to a fixed bound would exhaust memory together.
func Expanded(size int) int {
	const allowance = 64 << 10
	return min(allowance+Growth*size, 2*ParsedBytes)
}
