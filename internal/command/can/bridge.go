package can

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/schema"
)

// bridgeDenies reports whether a rule hook that the host runs would refuse the call.
func (h *hearing) bridgeDenies() bool {
	for _, listing := range h.listings {
		if listing.Hook == nil {
			continue
		}
		item := h.denial(listing)
		if item == nil {
			continue
		}
		if hindrance := h.hindrance(listing.Hook); hindrance != "" {
			h.note("the bridge would deny it by %s, but %s", item.Rule.Text, hindrance)
			continue
		}
		h.decide(item.Rule, ByBridge)
		h.addSteps(listing.Hook.Subject)
		if !h.isOnPath() {
			h.Steps = append(h.Steps, "put dotpack on the PATH that the host starts with")
		}
		return true
	}
	return false
}

// denial returns the rule of a rule file that denies the call, or nil.
func (h *hearing) denial(listing *scan.Listing) *scan.Item {
	var texts []string
	_, tool, isServed := permission.Rule{Tool: h.call.Tool}.Server()
	// Where a hook's input names no server, only a rule that names the tool holds.
	needsTool := isServed && !strings.Contains(h.host.ServerTool, "{server}")
	for _, item := range listing.Items {
		if item.Loads() && (!needsTool || strings.HasSuffix(item.Rule.Text, "__"+tool)) {
			texts = append(texts, item.Rule.Text)
		}
	}
	folders := h.folders
	for _, host := range h.w.Registry.Hosts() {
		if root := listing.Place.Root; host.Canonical && root.User { // a user's /path starts beside that host's settings
			folders.Source = filepath.Dir(root.Abs(host.Locations[schema.KindHook].User[0]))
		}
	}
	set, _ := permission.ParseSet(texts, nil, nil) // the items that load do parse
	rule, isDenied := set.Denies(h.call, folders)
	if !isDenied {
		return nil
	}
	return listing.Items[slices.IndexFunc(listing.Items, func(i *scan.Item) bool { return i.Rule.Text == rule.Text })]
}

// hindrance says why the host would not run a hook for the call, or is empty.
func (h *hearing) hindrance(hook *scan.RuleHook) string {
	if off := h.hooksOff(); off != nil {
		return off.Name + " in " + h.w.Display(off.Location) + " " + off.Effect.Text
	}
	for _, listing := range h.listings {
		for _, fault := range listing.Faults {
			if fault.Code == scan.Rejected && fault.Path == hook.Item.Path {
				return "its hook is in that file"
			}
		}
	}
	_, isNamed := h.host.BridgedTools().Native(h.call.Tool)
	_, isServed := h.host.BridgedServerTool(h.call.Tool)
	switch isAll := slices.Contains([]string{"", "*", ".*"}, hook.Matcher); {
	case !isNamed && !isServed && h.host.Hooks.Tools != nil:
		return h.host.Title + " shows hooks no such call"
	case !isAll || hook.Spec.Matcher != "" || hook.Spec.If != "":
		return "its hook in " + h.w.Display(hook.Item.Location) + " has been given a matcher"
	}
	return ""
}

// hooksOff returns the setting that switches off the host's hooks, unless a nearer file sets that key otherwise.
func (h *hearing) hooksOff() *scan.Item {
	settings := scan.Loaded(h.files, h.host, schema.KindSetting)
	for _, off := range settings {
		overrides := func(other *scan.Item) bool {
			isNearer := off.Place.Root.User && !other.Place.Root.User || other.Place.Personal && !off.Place.Personal
			return isNearer && slices.Equal(other.Key, off.Key)
		}
		if off.Effect.Change == adapters.HooksOff && !slices.ContainsFunc(settings, overrides) {
			return off
		}
	}
	return nil
}

func (h *hearing) isOnPath() bool {
	return slices.ContainsFunc(filepath.SplitList(h.w.Getenv("PATH")), func(dir string) bool {
		_, err := exec.LookPath(filepath.Join(dir, "dotpack"))
		return filepath.IsAbs(dir) && err == nil
	})
}
