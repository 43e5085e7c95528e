package adapters

import (
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/internal/base/markdown"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

const memoryFile = kind.MemoryFile

// AlwaysOn returns the memory files that the host loads at start, each real file once.
// The caller's exists says which files are present, whoever put them there.
func (h *Host) AlwaysOn(scope schema.Scope, root state.Root, view View, exists func(path string) bool) []string {
	return h.MemoryIn("", scope, root, view, exists)
}

// MemoryIn is [Host.AlwaysOn] for the files that one folder of a project adds.
func (h *Host) MemoryIn(dir string, scope schema.Scope, root state.Root, view View, exists func(string) bool) []string {
	isThere := func(file string) bool { return exists(file) && mayBeMemory(view, file) }
	listed := func(setting Place) []string {
		if scope == schema.ScopeUser || setting.Path == "" {
			return nil
		}
		return inFolder(dir, pick.Texts(view.Document(setting.Path).At(setting.Key)))
	}
	files := h.loadedIn(scope, root, dir, isThere)
	if names := listed(h.Memory.FallbackSetting); files == nil && slices.ContainsFunc(names, isThere) {
		files = []string{firstOrDefault(names, isThere)}
	}
	files = append(files, listed(h.Memory.FileNames)...)
	if scope != schema.ScopeUser && dir == "" && h.Memory.Spare != "" {
		files = append(files, h.Memory.Spare)
	}
	if len(h.Memory.Extra) > 0 && dir == "" {
		for _, place := range h.Reads(schema.KindServer, scope, root) {
			files = append(files, pick.Texts(view.Document(place.Path).At(h.Memory.Extra))...)
		}
	}
	var loaded []string
	seen := map[string]bool{}
	for i := 0; i < len(files); i++ {
		file := files[i]
		if !inScope(file, scope) || !exists(file) || seen[view.Real(file)] {
			continue
		}
		seen[view.Real(file)] = true
		loaded = append(loaded, file)
		if h.Memory.Imports {
			files = append(files, importsOf(file, view.Text(file))...)
			files = append(files, importsOf(file, blockOf(view, file))...)
		}
	}
	return loaded
}

// RefusedLine returns the first line of a file for which the host drops it, or zero.
func (m *Memory) RefusedLine(data []byte) int {
	content, _ := text.Decode(data) // what is not text matches nothing
	content = strings.ToLower(content)
	first := len(content)
	for _, refused := range m.Refuses {
		if found := pattern(refused).FindStringIndex(content); found != nil {
			first = min(first, found[0])
		}
	}
	if first == len(content) {
		return 0
	}
	return 1 + strings.Count(content[:first], "\n")
}

// mayBeMemory tells a file such as .clinerules from a folder of that name.
func mayBeMemory(view View, name string) bool {
	return path.Ext(name) == ".md" || view.Text(name) != ""
}

// blockOf returns the text of a file's managed block, where dotpack's own imports are.
func blockOf(view View, file string) string {
	block, _ := view.Document(file).Get(backends.BlockKey).(value.String)
	return string(block)
}

// inScope reports whether a path that a user's file names is one that a view can be asked about.
func inScope(file string, scope schema.Scope) bool {
	if scope == schema.ScopeUser {
		return isUserPath(file) || strings.HasPrefix(file, "$")
	}
	return !path.IsAbs(file) && !isUserPath(file) && !strings.HasPrefix(path.Clean(file), "..")
}

// tiers returns the host's memory files for a folder of the project, or for the user.
func (h *Host) tiers(scope schema.Scope, root state.Root, dir string) [][]string {
	written := h.Memory.Tiers
	if scope == schema.ScopeUser {
		written = h.Memory.UserTiers
	}
	tiers := make([][]string, len(written))
	for i, tier := range written {
		for _, file := range tier {
			tiers[i] = append(tiers[i], path.Join(dir, h.Path(file, root)))
		}
	}
	return tiers
}

// loadedIn returns the files of its tiers that the host loads from a folder. With OneGroup, those that
// the folders above it have count too, and so do those of the folders in below.
func (h *Host) loadedIn(
	scope schema.Scope, root state.Root, dir string, exists func(string) bool, below ...string,
) []string {
	tiers := h.tiers(scope, root, dir)
	if !h.Memory.OneGroup {
		return loadedTier(tiers, exists)
	}
	for _, other := range slices.Concat(foldersAbove(dir), below) {
		hasAny := func(tier []string) bool { return slices.ContainsFunc(tier, exists) }
		if first := slices.IndexFunc(h.tiers(scope, root, other), hasAny); first >= 0 {
			tiers = tiers[:min(first+1, len(tiers))]
		}
	}
	return loadedTier(tiers, exists)
}

func foldersAbove(dir string) []string {
	var above []string
	for dir = path.Clean(dir); dir != path.Dir(dir); dir = path.Dir(dir) {
		above = append(above, path.Dir(dir))
	}
	return above
}

func inFolder(dir string, names []string) []string {
	files := make([]string, len(names))
	for i, name := range names {
		files[i] = path.Join(dir, name)
	}
	return files
}

// loadedTier returns the files that exist of the first tier that has any.
func loadedTier(tiers [][]string, exists func(string) bool) []string {
	for _, tier := range tiers {
		files := slices.DeleteFunc(slices.Clone(tier), func(file string) bool { return !exists(file) })
		if len(files) > 0 {
			return files
		}
	}
	return nil
}

// importsOf returns the files that the "@path" words of a memory file name, outside code and comments.
func importsOf(file, content string) []string {
	if !strings.Contains(content, "@") {
		return nil
	}
	var files []string
	for word := range strings.FieldsSeq(markdown.Prose(content)) {
		target, ok := strings.CutPrefix(word, "@")
		switch {
		case !ok || target == "":
		case isUserPath(target) || path.IsAbs(target):
			files = append(files, target)
		default:
			files = append(files, path.Join(path.Dir(file), target))
		}
	}
	return files
}
