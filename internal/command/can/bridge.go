package can

import (
	"cmp"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/guard/native"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/schema"
)

// bridgeDenies reports whether a rule hook that the host runs would refuse the call.
func (h *hostQuestion) bridgeDenies() bool {
	for _, listing := range h.listings {
		if listing.Hook == nil {
			continue
		}
		rule := h.denial(listing)
		if rule == nil {
			continue
		}
		if obstacle := h.obstacle(listing.Hook); obstacle != "" {
			h.note("the bridge would deny it, but %s", obstacle)
			continue
		}
		h.decide(rule, ByBridge)
		h.addSteps(listing.Hook.Subject)
		if !h.isOnPath() {
			h.Steps = append(h.Steps, "put dotpack on the PATH that the host starts with")
		}
		return true
	}
	return false
}

// denial returns the rule of a rule file that denies the call, or nil.
func (h *hostQuestion) denial(listing *scan.Listing) *native.Rule {
	var texts []string
	rules := listing.Rules()
	_, tool, isServed := permission.Rule{Tool: h.call.Tool}.Server()
	// Where a hook's input names no server, only a rule that names the tool holds.
	needsTool := isServed && !strings.Contains(cmp.Or(h.host.Hooks.Bridge.ServerTool, h.host.ServerTool), "{server}")
	for _, rule := range rules {
		if !needsTool || strings.HasSuffix(rule.Text, "__"+tool) {
			texts = append(texts, rule.Text)
		}
	}
	folders := h.folders
	for _, host := range h.w.Registry.Hosts() {
		if root := listing.Place.Root; host.Canonical && root.User { // a user's /path starts beside that host's settings
			folders.Source = filepath.Dir(root.Abs(host.Locations[schema.KindHook].User[0]))
		}
	}
	set, _ := permission.ParseSet(texts, nil, nil) // the rules that load do parse
	rule, isDenied := set.Denies(h.call, folders)
	if !isDenied {
		return nil
	}
	return rules[slices.IndexFunc(rules, func(r *native.Rule) bool { return r.Text == rule.Text })]
}

// obstacle says why the host may not run a hook for the call, or is empty.
func (h *hostQuestion) obstacle(hook *scan.RuleHook) string {
	if cause, location := hook.Obstacle(h.files, h.host, h.listings); cause != "" {
		return cause + " (" + h.w.Display(location) + ")"
	}
	_, isNamed := h.host.BridgedTools().Native(h.call.Tool)
	_, isServed := h.host.BridgedServerTool(h.call.Tool)
	if !isNamed && !isServed && h.host.Hooks.Tools != nil {
		return h.host.Title + " shows hooks no such call"
	}
	return ""
}

func (h *hostQuestion) isOnPath() bool {
	return slices.ContainsFunc(filepath.SplitList(h.w.Getenv("PATH")), func(dir string) bool {
		_, err := exec.LookPath(filepath.Join(dir, "dotpack"))
		return filepath.IsAbs(dir) && err == nil
	})
}
