package can

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/guard/native"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/schema"
)

// question is a call, and the files to judge it by.
type question struct {
	w       *workspace.Workspace
	files   *scan.Files
	call    permission.Call
	folders permission.Folders
	top     string // the root of the repository, if there is one
	// declared has the permissions that the declarations have themselves.
	declared []*schema.Resource
}

// hostQuestion is the question for one host, with the answer so far.
type hostQuestion struct {
	question
	Answer
	host     *adapters.Host
	listings []*scan.Listing // of permissions
}

func (q question) answer(host *adapters.Host) Answer {
	h := hostQuestion{question: q, host: host}
	h.Answer = Answer{Decision: permission.Default, Steps: []string{}, Notes: []string{}}
	if !h.findTool() || h.isWithheld() {
		h.Decision, h.EnforcedBy = permission.Deny, ByHost
		return h.Answer
	}
	h.listings = scan.Kind(q.files, host, schema.KindPermission)
	others := slices.Concat(scan.Kind(q.files, host, schema.KindSetting), scan.Kind(q.files, host, schema.KindHook))
	for _, listing := range slices.Concat(h.listings, others) {
		h.noteFaults(listing)
	}
	verdict := scan.Judge(q.files, host, h.listings, q.folders, q.top).Decide(h.call)
	switch {
	case verdict.Decision != permission.Deny && h.bridgeDenies():
	case verdict.Doubt != nil:
		h.note("dotpack cannot evaluate the rule at %s, which may decide", h.place(verdict.Doubt))
	case verdict.Rule != nil:
		h.decide(verdict.Rule, ByHost)
		h.addSteps(scan.Subject{Item: h.itemOf(verdict.Rule)})
	}
	if h.Decision != permission.Deny {
		h.noteNarrowed()
	}
	return h.Answer
}

// noteNarrowed names a declared denial or question that the fields beside it keep from the host, or from the bridge.
func (h *hostQuestion) noteNarrowed() {
	for _, r := range h.declared {
		rules, _ := permission.ParseSet(r.Permissions.Deny, r.Permissions.Ask, nil) // loading has checked them
		decision, rule := rules.Decide(h.call, h.folders)
		if denial, isDenied := rules.Denies(h.call, h.folders); isDenied {
			decision, rule = permission.Deny, denial
		}
		file := h.w.Display(r.Source.File)
		switch {
		case decision == permission.Default || decision == h.Decision:
		case r.Hosts != nil && !slices.Contains(h.w.Registry.Expand(r.Hosts), h.host.Name):
			h.note("permissions.hosts in %s keeps %s %s from this host", file, decision, rule.Text)
		case r.Bridge == schema.BridgeOff && decision == permission.Deny:
			h.note("permissions.bridge in %s keeps deny %s from the bridge", file, rule.Text)
		}
	}
}

func (h *hostQuestion) note(format string, args ...any) {
	if note := audit.MaskText(fmt.Sprintf(format, args...)); !slices.Contains(h.Notes, note) {
		h.Notes = append(h.Notes, note)
	}
}

func (h *hostQuestion) noteFaults(listing *scan.Listing) {
	for _, fault := range listing.Faults {
		if slices.Contains([]scan.Code{scan.Unreadable, scan.Rejected}, fault.Code) {
			h.note("%s %s, so nothing in it holds", h.w.Display(fault.Root.Abs(fault.Path)), fault.Cause)
		}
	}
}

func (h *hostQuestion) decide(rule *native.Rule, by Enforcer) {
	h.Decision, h.EnforcedBy = rule.Decision, by
	if rule.IsLinked {
		h.note("the rule is in %s, outside the project, so it is not shown", h.w.Display(rule.File))
		return
	}
	spelling := rule.Spelling()
	for _, text := range rule.Canonical {
		if parsed, err := permission.Parse(text); err == nil && parsed.Matches(h.call, h.folders) {
			spelling = text
			break
		}
	}
	h.Rule = audit.MaskText(spelling)
	if rule.File == "" {
		h.note("the rule is built into %s", h.host.Title)
		return
	}
	h.File, h.Line = h.w.Display(rule.File), rule.Line
}

func (h *hostQuestion) place(rule *native.Rule) string {
	return strings.TrimSuffix(fmt.Sprintf("%s:%d", h.w.Display(rule.File), rule.Line), ":0")
}

// itemOf returns the item of a rule. One that follows from another setting counts as the first of its file.
func (h *hostQuestion) itemOf(rule *native.Rule) *scan.Item {
	for _, k := range scan.Itemized() {
		for _, item := range scan.Loaded(h.files, h.host, k) {
			if item.Location == rule.File && (item.Rule == nil || item.Rule.Decision == rule.Decision) {
				return item
			}
		}
	}
	return nil
}

// findTool reports whether the host can make the call. One that it leaves to the shell becomes that command.
func (h *hostQuestion) findTool() bool {
	tool, host := h.call.Tool, h.host
	// The table of a host with a plugin and no rules names every tool that it has. Another may leave some out.
	_, hasRules := host.Locations[schema.KindPermission]
	isComplete := host.Hooks.Plugin != "" && !hasRules
	if _, _, isServed := (permission.Rule{Tool: tool}).Server(); isServed {
		_, hasServers := host.Locations[schema.KindServer]
		if isComplete && !hasServers {
			h.note("%s has no MCP servers", host.Title)
		}
		return hasServers || !isComplete
	}
	_, isNamed := host.BridgedTools().Native(tool)
	if !slices.Contains(host.Permissions.Enforcement.Lacks, tool) && (isNamed || !isComplete) {
		return true
	}
	program, hasProgram := map[string]string{"Read": "cat", "Grep": "grep -r x", "Glob": "ls", "LS": "ls"}[tool]
	if !hasProgram {
		h.note("%s has no %s tool; a command that does the same is a call of Bash", host.Title, tool)
		return false
	}
	path := cmp.Or(h.call.Subject, ".")
	if rest, isAtHome := strings.CutPrefix(path, "~/"); isAtHome {
		path = h.folders.Home + "/" + rest
	} else if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	h.call = permission.Call{Tool: "Bash", Subject: program + " " + shell.Word(path)}
	h.note("%s has no %s tool, so this is about `%s`", host.Title, tool, h.call.Subject)
	return true
}

// addSteps adds the approvals that something still waits for.
func (h *hostQuestion) addSteps(subject scan.Subject) {
	if subject.Item == nil {
		return
	}
	consents, _, hasHome := scan.Consents(h.files, h.host, h.top, h.w.Getenv) // a record that cannot be read gives none
	for _, consent := range consents {
		if consent.IsDue(subject) {
			h.Steps = append(h.Steps, consent.Step)
		}
	}
	isRecorded := hasHome && scan.Records(h.host, subject.Item.Kind)
	if step := scan.StepFor(h.host, subject.Item); step != "" && !isRecorded {
		h.Steps = append(h.Steps, "if you have not yet, "+step)
	}
}
