package importer

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/command/migrate"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// Untaken is what an import does not try to take, for one reason.
type Untaken struct {
	Reason string `json:"reason"`
	// Items are paths, with a slash after a folder's. What is part of a file follows its path, in brackets.
	Items    []string `json:"items"`
	Mend     string   `json:"mend"`
	Commands []string `json:"commands,omitempty"`
}

// survey finds what hosts have besides the resources that an import has taken or listed.
type survey struct {
	*trial
	after  *pipeline.Inspection
	groups []Untaken
	// owners has the hosts whose place or marker a path is.
	owners map[string][]string
	// isMemory holds the names of the memory files.
	isMemory map[string]bool
	// known holds the files and folders that need no further word, and around holds the folders above them.
	known, around map[string]bool
	commands      string // all that the hooks and servers run
}

// describeRest adds to a result all that it has not named yet.
func (t *trial) describeRest(result *Result, after *pipeline.Inspection) {
	s := &survey{
		trial: t, after: after, owners: map[string][]string{}, isMemory: map[string]bool{},
		known: map[string]bool{}, around: map[string]bool{},
	}
	s.nameMemory(result)
	if t.options.Memory && !t.options.InPlace { // it was not asked for the rest
		return
	}
	s.nameSettings()
	if !t.w.Root.User { // there, hosts' folders also hold sessions and credentials
		s.findPlaces()
		s.findKnown(result)
		s.nameFiles()
	}
	result.Untaken, result.Tools = s.groups, migrate.Detect(t.w)
}

// name adds an item to the group for a reason, and returns that group.
func (s *survey) name(item, reason, fix string) *Untaken {
	at := slices.IndexFunc(s.groups, func(group Untaken) bool { return group.Reason == reason })
	if at < 0 {
		at, s.groups = len(s.groups), append(s.groups, Untaken{Reason: reason, Mend: fix})
	}
	if group := &s.groups[at]; !slices.Contains(group.Items, item) {
		group.Items = append(group.Items, item)
	}
	return &s.groups[at]
}

func (s *survey) findPlaces() {
	for _, host := range s.w.Registry.Hosts() {
		paths := slices.Clone(host.Markers)
		for _, info := range kind.All() {
			paths = append(paths, host.Locations[info.Kind].Unread...)
			for _, place := range scan.Places(s.w.Registry, host, info.Kind, s.w.Root) {
				switch {
				case place.Personal:
					s.known[place.Path] = true
				case info.Shape == kind.Text:
					paths, s.isMemory[place.Path] = append(paths, place.Path), true
				case !place.Foreign && info.Kind != schema.KindSetting: // an editor's settings show no use of its agent
					paths = append(paths, place.Path)
				}
				// What a shared file holds is named by its keys.
				if slices.Contains(s.chosen, host.Name) && !place.Foreign && info.Shape != kind.Text && s.isFile(place.Path) {
					s.know(place.Path)
				}
			}
		}
		for _, name := range sets.Union(paths) {
			s.owners[name] = append(s.owners[name], host.Name)
		}
	}
	s.owners[s.w.Root.Store] = s.chosen
}

func (s *survey) isFile(name string) bool {
	place, err := s.guard.Locate(name)
	return err == nil && place.Info != nil && !place.Info.IsDir() && path.Ext(name) != ""
}

// know notes a path or a location as dealt with. A SKILL.md stands for its folder.
func (s *survey) know(name string) {
	if relative, ok := s.w.Root.Rel(name); ok {
		name = relative
	}
	if scan.IsSkillFile(path.Base(name)) {
		name = path.Dir(name)
	}
	s.known[name] = true
	for _, folder := range prefixes(name) {
		s.around[folder] = true
	}
}

func (s *survey) findKnown(result *Result) {
	names := slices.Concat(result.Memory, s.w.DeclarationFiles(), s.w.HostFiles())
	names = append(names, path.Join(s.w.Root.Store, "overlays"))
	for _, o := range s.after.Resolved.Layers[0].Config.Overlays {
		names = append(names, s.w.Expand(o.Source))
	}
	for _, want := range s.after.Resolved.Wants {
		names = append(names, want.Path)
	}
	for _, f := range s.copies {
		names = append(names, f.Path)
	}
	for _, problem := range s.left {
		names = append(names, problem.File)
		for _, folder := range prefixes(path.Dir(problem.File)) { // one file can leave its whole skill
			if skill := path.Join(folder, resource.SkillFile); s.placeOf(folder) != "" && s.isPresent(skill) {
				names = append(names, skill)
			}
		}
	}
	for _, difference := range result.Differing {
		names = append(names, difference.Path)
	}
	for _, r := range s.after.Resolved.Layers[0].Resources {
		names = append(names, r.Source.File)
		for _, hook := range r.Hooks {
			s.commands += " " + hook.Command
		}
		if r.Server != nil {
			s.commands += " " + r.Server.Command + " " + strings.Join(r.Server.Args, " ")
		}
	}
	for _, name := range names {
		s.know(name)
	}
}

// prefixes returns the folders above a path from the top down, and then the path.
func prefixes(name string) []string {
	var all []string
	for i, r := range name {
		if r == '/' {
			all = append(all, name[:i])
		}
	}
	return append(all, name)
}

func (s *survey) nameFiles() {
	files, isWhole := s.w.ProjectFiles()
	for _, file := range files {
		if s.placeOf(file) != "" && strings.Contains(s.commands, file) {
			s.know(file)
		}
	}
	for _, file := range files {
		if !slices.ContainsFunc(prefixes(file), func(name string) bool { return s.known[name] }) {
			s.nameFile(file)
		}
	}
	if !isWhole {
		s.name("./", "Too many files to look at them all without git", "run `git init`, and import again")
	}
}

// placeOf returns the innermost of the hosts' places that a path is or lies in, or "".
func (s *survey) placeOf(name string) string {
	for _, prefix := range slices.Backward(prefixes(name)) {
		if s.owners[prefix] != nil {
			return prefix
		}
	}
	return ""
}

func (s *survey) nameFile(file string) {
	place := s.placeOf(file)
	target, _ := s.guard.Locate(file) // what it refuses is named
	switch base := path.Base(file); {
	case file == "agents.toml":
		s.name(file, "Another tool's manifest, which dotpack does not convert", "give its sources to `dotpack add`")
	case base == ".gitignore" || base == ".gitkeep" || strings.Contains(base, ".local."):
	case place == "":
		s.nameNested(file)
	case target.Path != file && (s.known[target.Path] || s.around[target.Path]): // a link to what is dealt with
	case s.before.isUnmanaged(&state.Claim{Path: file, Form: state.FormFile}):
	case len(sets.Among(s.owners[place], s.chosen)) == 0:
		outer := cmp.Or(s.placeOf(path.Dir(place)), place)
		group := s.name(s.widest(file, path.Dir(outer)), "Of hosts that this import does not read",
			"import again with --from and the host")
		group.Commands = sets.Union(group.Commands, []string{migrate.ImportCommand(s.owners[place][0])})
	default:
		s.name(s.widest(file, place), "In a host's folder, but not a resource that dotpack reads there",
			"keep them by hand; what refers to them by their path still finds them")
	}
}

// widest returns the highest folder that holds a file, lies below another, and holds nothing that is dealt with.
func (s *survey) widest(file, below string) string {
	for _, name := range prefixes(path.Dir(file)) {
		if len(name) > len(below) && !s.around[name] {
			return name + "/"
		}
	}
	return file
}

// nameNested names a file that would be a host's if its subfolder were the project.
func (s *survey) nameNested(file string) {
	for _, folder := range prefixes(path.Dir(file)) {
		rest := strings.TrimPrefix(file, folder+"/")
		switch place := s.placeOf(rest); {
		case place == "":
			continue
		case s.isMemory[rest] && !kind.IsMemoryDir(folder):
			s.name(file, "Memory in a folder that could be taken for a home or a drive",
				"if hosts should get it, rename the folder so that it has no colon and no leading ~")
		case s.isMemory[rest]:
			s.name(file, "Memory that --memory passes over, such as that in a hidden folder",
				"if hosts should get it, add it to paths: memory of an overlay in place")
		default:
			top := prefixes(rest)[0]
			if top != rest {
				top += "/"
			}
			s.name(folder+"/"+top, "Hosts' files in subfolders, which only a project of their own can manage",
				"run `dotpack init` and then `dotpack import --in-place` in that subfolder")
		}
		return
	}
}
