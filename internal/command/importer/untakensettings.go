package importer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/command/migrate"
	"github.com/dotpack/dotpack/internal/git/fetch"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/internal/source/plugin"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// The settings by which a project enables plugins, and says where their marketplaces are.
const (
	pluginsKey = "enabledPlugins"
	marketsKey = "extraKnownMarketplaces"
)

// nameSettings names the chosen hosts' rules, plugins and other settings that dotpack does not manage.
func (s *survey) nameSettings() {
	keys := map[string][]string{}
	for _, name := range s.chosen {
		host, _ := s.w.Registry.Host(name)
		for _, item := range s.unmanaged(host, schema.KindPermission) {
			s.know(item.Path)
			if !s.options.Permissions {
				s.name(s.w.Display(item.Path), "Permission rules, which hold only for the hosts that read their file",
					"`dotpack import --permissions` declares them for every host")
			}
		}
		for _, item := range s.unmanaged(host, schema.KindSetting) {
			if !s.namePlugin(host, item) && item.Key[0] != "$schema" {
				key := item.Key[:1]
				if slices.Equal(key, host.Locations[schema.KindPermission].Key) { // else it would seem to mean the rules
					key = item.Key[:min(2, len(item.Key))]
				}
				keys[item.Path] = sets.Union(keys[item.Path], []string{strings.Join(audit.MaskKey(key), ".")})
			}
		}
	}
	for _, file := range slices.Sorted(maps.Keys(keys)) {
		s.name(s.part(file, strings.Join(keys[file], ", ")), "Settings, which each mean something to one host",
			"keep them by hand, or declare them under settings: in the declaration")
	}
}

func (s *survey) part(file, what string) string { return s.w.Display(file) + " (" + what + ")" }

// unmanaged returns a host's shared rules or settings that the declaration neither has nor leaves alone.
func (s *survey) unmanaged(host *adapters.Host, k schema.Kind) []*scan.Item {
	var items []*scan.Item
	for _, listing := range scan.Kind(s.files, host, k) {
		if listing.Place.Personal || listing.Place.Foreign {
			continue
		}
		items = append(items, listing.Items...)
		for _, fault := range listing.Faults {
			if !slices.ContainsFunc(s.left, func(p diag.Problem) bool { return p.File == s.w.Display(fault.Path) }) {
				s.name(s.w.Display(fault.Path), "Files that their host cannot load", "`dotpack doctor` says why")
			}
		}
	}
	owners := claims.IndexDesired(s.after.Resolved.Wants)
	return slices.DeleteFunc(items, func(item *scan.Item) bool {
		claim := state.Claim{Path: item.Path, Form: item.Form, Key: item.Key, Hash: item.ElementHash()}
		return item.Owner(owners, item.Path) != nil || s.before.isUnmanaged(&claim)
	})
}

// namePlugin names a setting that enables a plugin, with the command that adds it, or one that locates a marketplace.
func (s *survey) namePlugin(host *adapters.Host, item *scan.Item) bool {
	if len(item.Key) < 2 || item.Key[0] != pluginsKey && item.Key[0] != marketsKey {
		return false
	}
	document, _ := scan.Document(s.files, host, s.w.Root, item.Path)
	if item.Key[0] == marketsKey { // its plugins stand for it
		return slices.ContainsFunc(pick.Map(document.Get(pluginsKey)), func(f value.Field) bool {
			return strings.HasSuffix(f.Key, "@"+item.Key[1]) && !value.Equal(f.Value, value.Bool(false))
		})
	}
	if value.Equal(item.Value, value.Bool(false)) {
		return false
	}
	group := s.name(s.part(item.Path, audit.MaskKey(item.Key[1:2])[0]), "Enabled plugins, which only one host gets",
		"add each from its marketplace's repository, and switch it off in that file")
	name, market, _ := strings.Cut(item.Key[1], "@")
	field := func(key string) string {
		return pick.Text(document.At(value.Path{marketsKey, market, "source", key}))
	}
	source, dir := "MARKETPLACE", ""
	if folder, ok := strings.CutSuffix(field("path"), "/"+plugin.Folder+"/marketplace.json"); ok && folder != "." {
		dir = folder
	}
	switch {
	case field("repo") != "":
		source = "github:" + field("repo")
	case field("source") == "git" && fetch.IsGit(field("url")):
		source = field("url")
	case field("source") == "directory":
		source = cmp.Or(migrate.FolderArgument(s.w, field("path")), source)
	}
	if command, ok := migrate.AddCommand(source, "ref", field("ref"), "dir", dir, "plugin", name); ok {
		group.Commands = append(group.Commands, command)
	}
	return true
}
