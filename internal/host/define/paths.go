package define

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/guard/rulefile"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// Folder is the folder in a store that holds the definitions of hosts.
const Folder = "hosts"

// Suffix ends the name of each file in it.
const Suffix = ".cue"

// usualStore is the store of every project, and of a user who has not moved it.
const usualStore = ".agents"

// either is the scope of a field whose paths may be in the project or in the home.
const either schema.Scope = ""

func isInHome(name string) bool { return name == "~" || strings.HasPrefix(name, "~/") }

// filterPaths returns h with only the paths that keep accepts. It passes the scope that a path's field is for.
// It changes no list of h, which may belong to a registered host.
func filterPaths(h adapters.Host, keep func(name string, scope schema.Scope) bool) adapters.Host {
	filter := func(names *[]string, scope schema.Scope) {
		*names = slices.DeleteFunc(slices.Clone(*names), func(name string) bool { return !keep(name, scope) })
	}
	filterTiers := func(tiers *[][]string, scope schema.Scope) {
		var kept [][]string
		for _, tier := range *tiers {
			filter(&tier, scope)
			if len(tier) > 0 {
				kept = append(kept, tier)
			}
		}
		*tiers = kept
	}
	filter(&h.Markers, either)
	filter(&h.Permissions.Enforcement.LoadOrder, either)
	filter(&h.Hooks.OverriddenBy, either)
	h.Locations = maps.Clone(h.Locations)
	for k, location := range h.Locations {
		filter(&location.Project, schema.ScopeProject)
		filter(&location.Local, schema.ScopeProject)
		filter(&location.User, schema.ScopeUser)
		filter(&location.Reads, either)
		filter(&location.Borrows, either)
		filter(&location.Overriding, either)
		filter(&location.Unread, either)
		location.Keys = slices.DeleteFunc(slices.Clone(location.Keys), func(p adapters.Place) bool {
			return !keep(p.Path, either)
		})
		if location.Off != nil {
			location.Off = new(*location.Off)
			filter(&location.Off.Files, schema.ScopeProject)
		}
		h.Locations[k] = location
	}
	memory := &h.Memory
	filterTiers(&memory.Tiers, schema.ScopeProject)
	filterTiers(&memory.UserTiers, schema.ScopeUser)
	for _, name := range []*string{
		&memory.Pointer, &memory.Spare, &memory.FileNames.Path, &memory.FallbackSetting.Path, &memory.LimitSetting.Path,
		&h.Permissions.IgnoreFile,
	} {
		if *name != "" && !keep(*name, schema.ScopeProject) {
			*name = ""
		}
	}
	return h
}

// checkPaths notes each path, suffix, program and home variable that a host of root's scope may not have.
func (b *builder) checkPaths(fsys disk.FS, root state.Root) {
	seen := map[[2]string]bool{}
	filterPaths(b.host, func(name string, scope schema.Scope) bool {
		if key := [2]string{name, string(scope)}; !seen[key] {
			seen[key] = true
			b.checkPath(fsys, root, name, scope)
		}
		return true
	})
	for _, k := range schema.Kinds() {
		for _, suffix := range append([]string{b.host.Format(k).Suffix}, b.host.Checks.Reading[k].Suffixes...) {
			b.checkSuffix(suffix)
		}
	}
	if program := b.host.Program; program != "" && !isFileName(program) {
		b.fail(value.Path{"program"}, "program must be a plain name", `leave out any folder and argument, as in "heron"`)
	}
	for _, home := range b.host.Homes {
		b.checkHome(root, home)
	}
}

func (b *builder) checkSuffix(suffix string) {
	switch {
	case suffix == "":
	case suffix[0] != '.' || !isFileName(suffix):
		b.fail(b.find(suffix), fmt.Sprintf("%q is not the end of a file's name", suffix), `write one such as ".md"`)
	case strings.HasSuffix(fold(suffix), Suffix):
		b.fail(b.find(suffix), "a host's files may not end in "+Suffix+", as dotpack's own do", "choose another suffix")
	}
}

func isFileName(name string) bool {
	return isPlain(name) && !strings.ContainsAny(name, "/ ") && !strings.HasSuffix(name, ".")
}

// fold returns a name as the most lenient disk takes it. By way of capitals, "hoſts" becomes "hosts" too.
func fold(name string) string { return disk.Fold(strings.ToUpper(name)) }

func (b *builder) checkPath(fsys disk.FS, root state.Root, name string, scope schema.Scope) {
	cause, fix := spellingFault(root, name, scope)
	if cause == "" && !root.User {
		cause, fix = linkFault(fsys, root, name), "replace the link, or name another place"
	}
	if cause != "" {
		b.fail(b.find(name), fmt.Sprintf("the path %q %s", name, cause), fix)
	}
}

const homeFix = "remove it; a host with files in the home is defined in your own store, in ~/.agents/hosts"

// spellingFault says what is wrong with a path as it is written, if anything, and how to fix that.
func spellingFault(root state.Root, name string, scope schema.Scope) (cause, fix string) {
	relative := strings.TrimPrefix(name, "~/")
	switch {
	case isInHome(name) && !root.User:
		return "is in the home, which a project's host may not name", homeFix
	case !isPlain(relative) && isPlain(path.Clean(relative)):
		return "is not a plain path", fmt.Sprintf("write %q", strings.TrimSuffix(name, relative)+path.Clean(relative))
	case !isPlain(relative):
		return "is not a plain path below the project or the home",
			`write it with slashes, such as ".heron/skills", without "..", a variable or a slash at either end`
	case scope == schema.ScopeUser && !isInHome(name):
		return "is for the user scope, and must start with ~/", `write "~/` + name + `"`
	case scope == schema.ScopeProject && isInHome(name):
		return "is for a project, and cannot start with ~/", "give the path from the project's root"
	}
	if cause = reservedFault(relative); cause == "" && isInHome(name) {
		// The user's store may have another name.
		if rest, isInStore := strings.CutPrefix(name+"/", root.Store+"/"); isInStore {
			cause = reservedFault(path.Join(usualStore, rest))
		}
	}
	return cause, "name a place of the host's own"
}

// isPlain reports whether a relative path means the same on every system, and to every shell and host.
func isPlain(name string) bool {
	isOdd := func(r rune) bool { return strings.ContainsRune(`\:$%~`, r) || !unicode.IsPrint(r) }
	// Windows passes over dots and spaces at the end of a name.
	vanishes := func(segment string) bool { return disk.Fold(segment) == "" }
	return fs.ValidPath(name) && !strings.ContainsFunc(name, isOdd) &&
		!slices.ContainsFunc(strings.Split(name, "/"), vanishes)
}

// reservedFault says why a relative path belongs to git or to dotpack, in this project or in one below it.
func reservedFault(name string) string {
	segments := strings.Split(name, "/")
	for i, segment := range segments {
		isLast := i == len(segments)-1
		switch segment = fold(segment); {
		case disk.IsGitName(segment):
			return "lies in .git"
		case segment == ".dotpack":
			return "lies in dotpack's ledger"
		case strings.HasPrefix(segment, "dotpack") && strings.HasSuffix(segment, Suffix):
			return "is a declaration"
		case segment == usualStore && isLast:
			return "is the store, which holds the definitions of hosts"
		case segment == usualStore && fold(segments[i+1]) == Folder:
			return "lies among the definitions of hosts"
		case segment == usualStore && fold(segments[i+1]) == rulefile.Folder:
			return "lies among the bridge's rules"
		}
	}
	return ""
}

// linkFault says why a project's path may not be used once its links are followed.
func linkFault(fsys disk.FS, root state.Root, name string) string {
	location, _, err := disk.ResolveFrom(fsys, root.Dir, name)
	if err != nil {
		return "" // whatever needs the path reports that it cannot be reached
	}
	switch resolved, isInside := root.Rel(location); {
	case !isInside:
		return "leads out of the project through a link"
	case resolved == "":
		return "is a link to the project itself"
	case reservedFault(resolved) != "":
		return fmt.Sprintf("leads through a link to %s, which %s", resolved, reservedFault(resolved))
	}
	return ""
}

func (b *builder) checkHome(root state.Root, home adapters.Home) {
	at := value.Path{"homes", home.Variable}
	switch {
	case !root.User:
		b.fail(at, "a project's host may not have homes", homeFix)
		return
	case !IsHomeVariable(home.Variable):
		b.fail(at, fmt.Sprintf("%q cannot move a host's files", home.Variable),
			"name a variable of the host's own, in capitals, such as HERON_HOME")
	}
	for _, from := range slices.Sorted(maps.Keys(home.Moves)) {
		to := home.Moves[from]
		isHome := from == "~" || isInHome(from) && isPlain(from[len("~/"):])
		if !isHome || to != "" && (!isPlain(to) || reservedFault(to) != "") {
			b.fail(below(at, from), home.Variable+" must move a path in the home to a plain path below itself",
				`write it as HERON_HOME: "~/.heron", or as HERON_HOME: "~/.heron/skills": "skills"`)
		}
	}
}

// IsHomeVariable reports whether a name can be that of a variable which moves a host's files.
func IsHomeVariable(name string) bool {
	return shell.IsUpperName(name) && name != "HOME" && name != "AGENTS_HOME" && !strings.HasPrefix(name, "GIT_")
}
