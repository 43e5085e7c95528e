package doctor

import (
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/schema"
)

// memory returns the always-on files that the host loads.
func (e *exam) memory() []*sighting {
	var found []*sighting
	for _, s := range e.sites {
		loaded := e.alwaysOn(s)
		for _, file := range loaded {
			if file == e.Memory.Spare { // it is listed as the rule that it is
				continue
			}
			location, _ := s.resolve(file)
			one := e.sight(schema.KindMemory, path.Base(file), spot{Place: adapters.Place{Path: file}, site: s}, file, location)
			one.identity = strings.TrimSpace(s.Text(file))
			found = append(found, one)
		}
		e.hiddenMemory(s, loaded)
		e.importedTwice(s, loaded)
		e.overflow(s, loaded)
	}
	return e.distinct(schema.KindMemory, found)
}

func (s *site) hasText(file string) bool { return strings.TrimSpace(string(s.Bytes(file))) != "" }

func (e *exam) alwaysOn(s *site) []string {
	// The setting counts only in a file that the host accepts, and one at home holds for each project.
	host := *e.Host
	if setting := host.Memory.FileNames; setting.Path != "" && !s.w.Root.User {
		host.Memory.FileNames = adapters.Place{}
		document, _ := e.document(s, setting.Path)
		names := document.At(setting.Key)
		if home := e.sites[len(e.sites)-1]; names == nil && home != s {
			document, _ = e.document(home, e.Path("~/"+setting.Path, home.w.Root))
			names = document.At(setting.Key)
		}
		host.Memory.Tiers = slices.Clone(host.Memory.Tiers)
		for i, tier := range host.Memory.Tiers {
			host.Memory.Tiers[i] = slices.Concat(tier, textsIn(names))
		}
	}
	return host.AlwaysOn(s.w.Scope, s.w.Root, s, s.hasText)
}

func (e *exam) tiers(s *site) [][]string {
	if s.w.Root.User {
		return e.Memory.UserTiers
	}
	return e.Memory.Tiers
}

// hiddenMemory reports the files that the host would load but for others, or has not been pointed at.
func (e *exam) hiddenMemory(s *site, loaded []string) {
	candidates := slices.Concat(e.tiers(s)...)
	if !s.w.Root.User {
		candidates = append(candidates, e.Locations[schema.KindMemory].Project...)
	}
	for _, name := range candidates {
		file := e.Path(name, s.w.Root)
		own := strings.TrimSpace(s.Text(file))
		isOnlyImports := !slices.ContainsFunc(strings.Fields(s.View.Text(file)), func(word string) bool { return word[0] != '@' })
		location, _ := s.resolve(file)
		isMeant := s.sections[location][e.Name]
		if own == "" || isOnlyImports && !isMeant || slices.ContainsFunc(loaded, func(other string) bool { return strings.Contains(s.Text(other), own) }) {
			continue
		}
		severity := Warning
		if isMeant {
			severity = Error
		}
		if len(loaded) == 0 {
			e.report(severity, checkHidden, s.at(file), e.pointAt(s, file, e.Memory.Pointer), "is not read by %s, since nothing points it there", e.Name)
			continue
		}
		first := e.w.Display(s.at(loaded[0]).File)
		e.report(severity, checkHidden, s.at(file), e.pointAt(s, file, loaded[0]), "is not read by %s, which reads %s instead", e.Name, first)
	}
}

func (e *exam) pointAt(s *site, hidden, loaded string) string {
	shown := e.w.Display(s.at(loaded).File)
	if !e.Memory.Imports || s.w.Root.User {
		return "if " + e.Name + " needs its text, keep all of it in one of the two files"
	}
	return "add the line `@" + strings.Repeat("../", strings.Count(loaded, "/")) + hidden + "` to " + shown
}

// importedTwice reports a file that the host loads by itself, and again through an import.
func (e *exam) importedTwice(s *site, loaded []string) {
	for _, tier := range e.tiers(s) {
		for _, importer := range tier {
			if importer = e.Path(importer, s.w.Root); !e.Memory.Imports || e.Canonical || !slices.Contains(loaded, importer) {
				continue
			}
			alone := adapters.Host{Memory: adapters.Memory{Tiers: [][]string{{importer}}, UserTiers: [][]string{{importer}}, Imports: true}}
			for _, file := range alone.AlwaysOn(s.w.Scope, s.w.Root, s, s.hasText) {
				if file != importer && slices.ContainsFunc(tier, func(name string) bool { return e.Path(name, s.w.Root) == file }) {
					e.report(Warning, checkTwice, s.at(importer), "remove the import, and let dotpack point other hosts at that file",
						"imports %s, so %s reads that twice", e.w.Display(s.at(file).File), e.Name)
				}
			}
		}
	}
}

// overflow reports the text past the host's limit.
func (e *exam) overflow(s *site, loaded []string) {
	limit := e.Limit(s.w.Scope, s)
	severity, fix := Error, "shorten the text, or move some of it into skills or into rules with globs"
	if e.Proven == "" { // the figure is the least that its documents give
		severity = Warning
	}
	if setting := e.Memory.LimitSetting; setting.Path != "" {
		fix += "; or raise " + setting.Key.String() + " in " + setting.Path
	}
	room := limit
	for _, file := range loaded {
		data := s.Bytes(file)
		if e.Memory.LimitEach {
			room = limit
		}
		if at := s.at(file); limit > 0 && len(data) > room {
			at.Line = text.PositionAt(data, room).Line
			e.report(severity, checkLimit, at, fix, "%s cuts always-on text at %s, so it misses the last %s of this file", e.Name, text.Bytes(limit), text.Bytes(len(data)-room))
		}
		room = max(0, room-len(data))
	}
}
