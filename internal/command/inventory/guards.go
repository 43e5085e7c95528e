package inventory

import (
	"cmp"
	"io/fs"
	"slices"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// Setting is a leaf, or an item of a list, in a declared host's settings file, whoever wrote it.
type Setting struct {
	Name  string     `json:"name"` // its key with dots, such as "permissions.defaultMode"
	Key   value.Path `json:"key"`
	Value JSON       `json:"value"` // with secrets masked
	Host  string     `json:"host"`
	Where
	// Change and Effect say what it does to an agent's rights, such as "hooksOff" and "switches off every hook".
	Change adapters.RightsChange `json:"change"`
	Effect string                `json:"effect"`
}

// Where is the file that has a rule or a setting.
type Where struct {
	Path     string    `json:"path"`
	Resource schema.ID `json:"resource"` // empty if dotpack does not own it
}

// JSON is a value that is encoded as it stands.
type JSON struct{ value.Value }

// MarshalJSON implements [encoding/json.Marshaler].
func (j JSON) MarshalJSON() ([]byte, error) { return value.JSON(j.Value), nil }

// Rules are the permission rules in one host's files, whoever wrote them. They go by decision, and then by their
// text: Claude Code's, or the host's own if that has no such form.
type Rules map[permission.Decision]map[string][]Where

// hostItems is what the hosts load beside the declared resources.
type hostItems struct {
	unmanaged   []Unmanaged
	settings    []Setting
	permissions map[string]Rules
	tokens      map[string]int
}

func (u *unclaimed) where(item *scan.Item) Where {
	where := Where{Path: u.view.Real(item.Path)}
	if claim := item.Owner(u.owners, where.Path); claim != nil {
		where.Resource = claim.Resource
	}
	return where
}

func (u *unclaimed) appendSetting(settings []Setting, host *adapters.Host, item *scan.Item) []Setting {
	if item.Effect.Change == adapters.RecordsTrust && u.w.Root.User {
		return settings // it names this machine's folders
	}
	key := audit.MaskKey(item.Key)
	return append(settings, Setting{
		Name: key.String(), Key: key, Value: JSON{audit.MaskValue(item.Key[len(key)-1], item.Value)},
		Host: host.Name, Where: u.where(item), Change: item.Effect.Change, Effect: item.Effect.Text,
	})
}

func (u *unclaimed) addRule(rules Rules, item *scan.Item) {
	if rules[item.Rule.Decision] == nil { // dotpack cannot tell what it decides
		rules[item.Rule.Decision] = map[string][]Where{}
	}
	where, byText := u.where(item), rules[item.Rule.Decision]
	for _, text := range item.RuleTexts() {
		if text = audit.MaskText(text); !slices.Contains(byText[text], where) {
			byText[text] = append(byText[text], where)
		}
	}
}

// findOnOtherHosts returns what only hosts that are not declared load. Their rules and settings count by the file.
func (s *Index) findOnOtherHosts() []Unmanaged {
	u, files := s.newUnclaimed()
	// A declared host's place is read again if it has a foreign file, since another host may load what that one refuses.
	known := map[[2]string]bool{}
	for _, name := range s.hosts() {
		host, _ := s.w.Registry.Host(name)
		for _, k := range schema.Kinds() {
			for _, place := range scan.Places(s.w.Registry, host, k, s.w.Root) {
				key := [2]string{string(k), place.Path}
				if _, isSeen := known[key]; !isSeen {
					known[key] = scan.IsItemized(k) || u.ownsAllIn(s.view.Real(place.Path))
				}
			}
		}
	}
	files.Skips = func(place scan.Place) bool { return known[[2]string{string(place.Kind), place.Path}] }
	for _, host := range s.w.Registry.Hosts() {
		if slices.Contains(s.hosts(), host.Name) {
			continue
		}
		for _, item := range scan.Host(files, host) {
			switch {
			case !mayLoad(host, item.Kind, item.Refused):
			case !scan.IsItemized(item.Kind):
				u.addItem(host, item)
			case u.where(item).Resource == "":
				u.add(host, Unmanaged{ID: schema.NewID(item.Kind, host.Name), Kind: item.Kind, Path: u.view.Real(item.Path)},
					string(item.Kind))
			}
		}
	}
	listed := map[claims.Address]bool{}
	for _, found := range s.hostItems().unmanaged {
		listed[claims.At(found.Path, found.Key, string(found.ID))] = true
	}
	return slices.DeleteFunc(u.sorted(), func(found Unmanaged) bool {
		return listed[claims.At(found.Path, found.Key, string(found.ID))]
	})
}

// ownsAllIn reports whether a real path is a folder in which every file has a claim.
func (u *unclaimed) ownsAllIn(dir string) bool {
	location, info := u.view.Find(dir)
	if info == nil || !info.IsDir() {
		return false
	}
	entries, err := u.w.FS.ReadDir(location)
	return err == nil && !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		name := dir + "/" + entry.Name()
		if entry.IsDir() {
			return !u.ownsAllIn(name)
		}
		return !entry.Type().IsRegular() || u.owners[claims.At(name, nil, "")] == nil
	})
}

// foreignIn explains the rules and settings that dotpack does not own in the files that a question covers.
func (s *Index) foreignIn(covers func(path string) bool) []Explanation {
	var found []Explanation
	add := func(k schema.Kind, host string, where Where, key value.Path) {
		if where.Resource != "" || !covers(where.Path) {
			return
		}
		id := schema.NewID(k, host)
		if len(found) == 0 || found[len(found)-1].ID != id {
			found = append(found, explainUnmanaged(Unmanaged{ID: id, Hosts: []string{host}}))
			found[len(found)-1].Places = nil
		}
		e := &found[len(found)-1]
		isThere := func(p Placement) bool { return p.Path == where.Path && slices.Equal(p.Key, key) }
		if !slices.ContainsFunc(e.Places, isThere) {
			e.Places = append(e.Places, Placement{Path: where.Path, Key: orEmpty(key), Hosts: e.Hosts, State: NotManaged})
		}
	}
	items := s.hostItems()
	for _, host := range s.hosts() {
		var all []Where
		for _, byText := range items.permissions[host] {
			for _, places := range byText {
				all = append(all, places...)
			}
		}
		slices.SortFunc(all, func(a, b Where) int { return cmp.Compare(a.Path, b.Path) })
		for _, where := range all {
			add(schema.KindPermission, host, where, nil)
		}
	}
	for _, setting := range items.settings {
		add(schema.KindSetting, setting.Host, setting.Where, setting.Key)
	}
	return found
}
