package scan

import (
	"fmt"
	"slices"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/frontmatter"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// AlwaysOnBytes returns the size of the files whose text a host loads on every start: its memory, the rules
// that always apply, and what these import.
func AlwaysOnBytes(files *Files, host *adapters.Host) int {
	sizes, seen := map[string]int{}, map[string]bool{} // by real file, and by identity
	for _, listing := range Kind(files, host, schema.KindMemory) {
		for _, item := range listing.Items {
			if item.Loads() && (!seen[item.Identity] || !LoadsOneCopy(host, item.Kind)) {
				sizes[item.Location], seen[item.Identity] = item.Size, true
			}
		}
	}
	for _, listing := range Kind(files, host, schema.KindRule) {
		var rules []string
		for _, item := range listing.Items {
			if item.Loads() && !item.Off && alwaysApplies(item) {
				sizes[item.Location], rules = item.Size, append(rules, item.Path)
			}
		}
		// Spare is a rule that imports the project's memory, so a host with one follows imports in rules.
		if rules == nil || !host.Memory.Imports || host.Memory.Spare == "" {
			continue
		}
		v := files.view(listing.Place.Root)
		for _, name := range v.withImports(rules...) {
			location, _ := files.resolve(v.root, name)
			sizes[location] = len(v.bytes(name))
		}
	}
	total := 0
	for _, size := range sizes {
		total += size
	}
	return total
}

func alwaysApplies(rule *Item) bool {
	globs, onRequest := RuleScope(rule.Place.Owner.Rules, rule.Fields())
	return !onRequest && (len(globs) == 0 || slices.Contains(globs, "**"))
}

// RuleScope reads from a rule's fields when it applies: to the files that match globs, when the model or the user
// asks for it, or with neither always.
func RuleScope(table adapters.Rules, fields value.Map) (globs []string, onRequest bool) {
	lacks := func(f value.Field) bool { return !value.Equal(fields.Get(f.Key), f.Value) }
	if len(table.Always) > 0 && !slices.ContainsFunc(table.Always, lacks) {
		return nil, false
	}
	for _, written := range pick.Texts(fields.Get(table.GlobKey)) {
		globs = append(globs, frontmatter.SplitList(written)...)
	}
	// A host that marks rules with globs, as with alwaysApply: false, has a third state for those with no mark.
	return globs, len(globs) == 0 && len(table.Scoped) > 0
}

// Cut is where a host stops reading a memory file.
type Cut struct {
	Path       string
	Kept, Line int // the bytes that it reads, and the line in which they end
	Cause, Fix string
}

// Cuts returns where a host's limit falls in the memory files that it loads in turn. A limit of zero is none.
func Cuts(host *adapters.Host, limit int, paths []string, read func(path string) []byte) []Cut {
	if limit <= 0 {
		return nil
	}
	fix := "shorten the text, or move some of it into skills or into rules with globs"
	if setting := host.Memory.LimitSetting; setting.Path != "" {
		fix += fmt.Sprintf("; or raise %s in %s", setting.Key, setting.Path)
	}
	var cuts []Cut
	room := limit
	for _, path := range paths {
		data := read(path)
		if host.Memory.LimitEach {
			room = limit
		}
		if len(data) > room {
			cause := fmt.Sprintf("%s cuts always-on text at %s, so it misses the last %s of this file",
				host.Name, text.Bytes(limit), text.Bytes(len(data)-room))
			cuts = append(cuts, Cut{Path: path, Kept: room, Line: text.PositionAt(data, room).Line, Cause: cause, Fix: fix})
		}
		room = max(0, room-len(data))
	}
	return cuts
}
