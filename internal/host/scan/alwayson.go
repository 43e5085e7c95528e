package scan

import (
	"fmt"
	"slices"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/schema"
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
			if item.Loads() && !item.Off && alwaysApplies(host, item) {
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

func alwaysApplies(host *adapters.Host, rule *Item) bool {
	table := host.Rules
	if table.GlobKey == "" || table.GlobEffect == adapters.GlobsIgnored {
		return true
	}
	globs, activation := rule.Place.Owner.Rules.Scope(rule.Fields())
	isHeldBack := activation == schema.ActivationRequest && table.OnRequest ||
		activation == schema.ActivationManual && table.OnMention
	return !isHeldBack && (len(globs) == 0 || slices.Contains(globs, "**"))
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

// Drops returns the memory files that a host drops whole, for words that it takes for an attack on the model.
func Drops(host *adapters.Host, paths []string, read func(path string) []byte) []Cut {
	if len(host.Memory.Refuses) == 0 {
		return nil
	}
	var drops []Cut
	for _, path := range paths {
		if line := host.Memory.RefusedLine(read(path)); line > 0 {
			drops = append(drops, Cut{
				Path: path, Line: line, Fix: "reword this line, or move the text into a skill",
				Cause: host.Name + " takes words in this line for an attack on the model, and drops the whole file",
			})
		}
	}
	return drops
}
