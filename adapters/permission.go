package adapters

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/internal/guard/rulefile"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

var permissionCodec = codec{
	render: (*job).draftPermissions,
	validate: func(h *Host) bool {
		hasOwnFile := h.Permissions.Style == RulePolicy || h.Permissions.Style == RulePrefix
		return hasOwnFile == (h.Permissions.Suffix != "")
	},
	canShare:     func(*job, *installed, *draft) bool { return false },
	format:       func(h *Host) Format { return Format{Suffix: h.Permissions.Suffix} },
	needsNoPlace: true,
}

// gap says why a host's own rules do not hold a rule. It completes "deny Read(./.env), ".
type gap string

const (
	noGap       gap = ""
	gapNoForm   gap = "for which it has no rule"
	gapWider    gap = "for which its rule would match more"
	gapNoPlace  gap = "for which it has no place in this scope"
	gapOutranks gap = "which would outrank a stricter rule"
	gapUndone   gap = "which a later rule in its files undoes"
	gapSandbox  gap = "which would also lift its sandbox"
	gapProfile  gap = "for which a sandbox profile would replace the user's own"
	gapServer   gap = "whose server is not defined in the same file"
	gapOperator gap = "whose operator its rules may not see"
	gapAbsolute gap = "which its rule holds only for a path from the project"
)

// listedRule is a rule with its decision, on its way into one host's form.
type listedRule struct {
	permission.Rule
	decision  permission.Decision
	order     int  // its place in a list that has an exception, where order counts; else zero
	isCarved  bool // a later exception may take paths out of it
	isBridged bool // the bridge enforces it too
	gap       gap
}

// listRules returns a resource's rules, strictest first.
func listRules(p *schema.Permissions) ([]*listedRule, error) {
	set, err := permission.ParseSet(p.Deny, p.Ask, p.Allow)
	var listed []*listedRule
	for at, rules := range [][]permission.Rule{set.Deny, set.Ask, set.Allow} {
		hasException := slices.ContainsFunc(rules, permission.Rule.IsException)
		for i, rule := range rules {
			r := &listedRule{Rule: rule, decision: decisions()[at]}
			if hasException {
				r.order = i + 1
				r.isCarved = slices.ContainsFunc(rules[i:], func(later permission.Rule) bool { return carves(later, rule) })
			}
			listed = append(listed, r)
		}
	}
	return listed, err
}

func decisions() []permission.Decision {
	return []permission.Decision{permission.Deny, permission.Ask, permission.Allow}
}

// strictness is 1 for allow, 2 for ask and 3 for deny.
func strictness(decision permission.Decision) int { return 3 - slices.Index(decisions(), decision) }

// word returns the host's word for a decision, if it has that decision.
func (p Permissions) word(decision permission.Decision) (string, bool) {
	if p.Decisions == nil {
		return string(decision), true
	}
	return p.Decisions.Native(string(decision))
}

// draftPermissions writes what the host's own rules can hold, and gives the denials to the bridge as well.
// A rule that neither holds is lost alone: leaving out the others would let an agent do more.
func (j *job) draftPermissions(d *draft) error {
	rules, err := listRules(j.Resource.Permissions)
	if err != nil {
		return internalError(j.Resource, "%v", err)
	}
	unbridged := j.bridgeDenials(d, rules)
	bridged := d.wants
	d.wants = nil // in a file that gets both, the rules come before the hook
	for _, r := range rules {
		r.isBridged = r.decision == permission.Deny && unbridged == ""
	}
	if err := j.writeNative(d, rules); err != nil {
		return err
	}
	j.writeIgnoreFile(d, rules)
	d.wants = append(d.wants, bridged...)
	j.reportGaps(d, rules, unbridged)
	hasAllow := len(j.Resource.Permissions.Allow) > 0
	if step := d.Permissions.AllowStep; step != "" && j.Scope == schema.ScopeProject && hasAllow {
		j.ownSteps = append(j.ownSteps, Step{d.Name, j.Resource.Kind, step})
	}
	// No other host shares this copy, even through a link, since each has its own rules.
	d.realPlace = rulefile.Name(d.Name)
	if !slices.ContainsFunc(d.wants, func(w state.Want) bool { return w.Resource == "" }) {
		d.refuse(LossFeature, "rules about servers, of which it has none")
		if last := len(d.losses) - 1; last >= 0 {
			j.omit(d.Name, d.losses[:last]...)
			d.refusal = d.losses[last]
		}
	}
	return nil
}

// reportGaps names each rule that the host's own rules do not hold: as a loss, or as a step if the bridge holds it.
// unbridged says why the bridge holds nothing, if that is so.
func (j *job) reportGaps(d *draft, rules []*listedRule, unbridged string) {
	var onlyBridged []string
	for _, r := range rules {
		if r.gap == noGap && d.Permissions.missesOperator(r) {
			r.gap = gapOperator
		}
		what := string(r.decision) + " " + r.Text + ", " + string(r.gap)
		switch {
		case r.gap == noGap || d.lacksServers(r):
		case r.IsException() && r.gap != gapOutranks: // the rules that it belongs to are named instead
		case r.decision == permission.Allow || r.IsException():
			d.lose(LossFeature, what)
		case r.decision == permission.Ask:
			d.loseGuard(what)
		case unbridged != "":
			d.loseGuard(what + ", and " + unbridged)
		case !d.showsToHooks(r.Rule):
			d.loseGuard(what + ", and its hooks do not see such a call")
		case r.gap == gapAbsolute:
			onlyBridged = append(onlyBridged, r.Text+" for an absolute path")
		default:
			onlyBridged = append(onlyBridged, r.Text)
		}
	}
	if onlyBridged != nil {
		const named = 5
		step := "keep dotpack on PATH, since only the bridge holds " + text.Some(onlyBridged, named)
		j.ownSteps = append(j.ownSteps, Step{d.Name, j.Resource.Kind, step})
	}
}

// missesOperator reports whether a rule such as Bash(curl * | sh) is written in vain, since the host compares it
// with each command alone. The canonical form compares the whole line only with a rule that has no wildcard.
func (p Permissions) missesOperator(r *listedRule) bool {
	command, ok := r.Command()
	seesLine := p.Enforcement.Sees(SeesLine) || p.isCanonical() && !strings.Contains(command.Glob, "*")
	return ok && r.decision != permission.Allow && !seesLine && command.HasOperator()
}

// lacksServers reports whether a rule is about a server's tool, on a host that could never call one.
func (h *Host) lacksServers(r *listedRule) bool {
	_, _, isServer := r.Server()
	_, hasServers := h.Locations[schema.KindServer]
	return isServer && !hasServers
}

// writeNative adds the wants for the host's own rules, and notes the gap of each rule that those do not hold.
func (j *job) writeNative(d *draft, rules []*listedRule) error {
	table := d.Permissions
	_, hasRules := d.Locations[schema.KindPermission]
	var open []*listedRule
	for _, r := range rules {
		_, hasDecision := table.word(r.decision)
		_, _, isParameter := r.Parameter()
		switch {
		case !hasRules || !hasDecision || !table.isCanonical() && (isParameter || r.IsException()):
			r.gap = gapNoForm
		case table.Expands && pattern(`\$[\w{]`).MatchString(r.Text):
			r.gap = gapNoForm
		case d.place.Path == "":
			r.gap = gapNoPlace
		case r.isCarved && !table.isCanonical() && r.decision == permission.Deny:
			r.gap = gapWider
		default:
			open = append(open, r)
		}
	}
	switch {
	case open == nil:
	case table.Style == RuleMap:
		j.writeMap(d, open)
	case table.Style == RulePolicy:
		return j.writePolicy(d, open)
	case table.Style == RulePrefix:
		j.writePrefixRules(d, open)
	default:
		j.writeLists(d, open)
	}
	return nil
}

// nativeDenials returns the wants by which a host's own rules deny some calls, for a resource of another kind.
// It reports whether they hold all of them. A host whose rules have a file of their own gets none.
func (j *job) nativeDenials(t *target, denials []string) (wants []state.Want, held bool) {
	rules, err := listRules(&schema.Permissions{Deny: denials})
	d := &draft{target: t, place: t.resolved[schema.KindPermission].Place}
	if err != nil || t.Permissions.Suffix != "" || j.writeNative(d, rules) != nil {
		return nil, false
	}
	return d.wants, !slices.ContainsFunc(rules, func(r *listedRule) bool { return r.gap != noGap })
}

// wantAt returns the want for an entry or an element in one of a host's shared files.
func (r *renderer) wantAt(form state.Form, place Place, v value.Value) state.Want {
	claim := state.Claim{Form: form, Path: place.Path, Key: place.Key}
	return state.Want{Claim: claim, Value: v, Private: r.Scope == schema.ScopeUser}
}

// ownRulesName returns the name of the resource's file in a folder of rules, such as dotpack.local.rules.
func (j *job) ownRulesName(d *draft, isPersonal bool) string {
	name := "dotpack"
	if j.Resource.Overlay != "" {
		name += "-" + j.Resource.Overlay
	}
	// The user's personal declaration is rendered with the shared one, as permission/dotpack.local.
	if isPersonal || j.Resource.Overlay == "" && j.Resource.Name == name+".local" {
		name += ".local"
	}
	return name + d.Permissions.Suffix
}

// addOwnRules adds the resource's file of rules. If git would see a personal one, the rules have no place.
func (j *job) addOwnRules(d *draft, rules []*listedRule, content []byte) {
	name := d.place.Path + "/" + j.ownRulesName(d, j.Scope == schema.ScopeLocal)
	if !j.mayWrite(name) {
		setGap(rules, gapNoPlace)
		return
	}
	const header = "# Written by dotpack from its declaration. Put rules of your own in another file.\n\n"
	file := schema.File{Data: append([]byte(header), content...)}
	d.wants = append(d.wants, state.Want{Claim: state.Claim{Form: state.FormFile, Path: name}, File: file})
}

func setGap(rules []*listedRule, why gap) {
	for _, r := range rules {
		r.gap = cmp.Or(r.gap, why)
	}
}

func (r *renderer) mayWrite(name string) bool {
	return name != "" && (r.Scope != schema.ScopeLocal || !r.view.shared(name))
}

// isOwned reports whether dotpack wrote the value at a place, or with element set, that element of the list there.
// Output may not depend on such a value, which this very plan may remove.
func (r *renderer) isOwned(place Place, element value.Value) bool {
	file := r.view.real(place.Path)
	return slices.ContainsFunc(r.Owned, func(c *state.Claim) bool {
		if c.Path != file || len(c.Key) > len(place.Key) || !slices.Equal(c.Key, place.Key[:len(c.Key)]) {
			return false
		}
		return c.Form != state.FormElement || element != nil && c.Hash == digest.Value(element)
	})
}
