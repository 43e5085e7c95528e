package report

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/command/inventory"
	"github.com/dotpack/dotpack/value"
)

var stateColors = map[inventory.State]color{
	inventory.InStep: green, inventory.Pending: yellow, inventory.Held: yellow, inventory.Conflict: red,
}

const (
	longestID   = 52
	longestItem = 64 // of a rule or a setting
)

// Inventory prints the resources by overlay, each with its state on each host.
func (p *Printer) Inventory(all *inventory.Inventory) {
	byOverlay, column := map[string][]inventory.Variant{}, 0
	for _, id := range slices.Sorted(maps.Keys(all.Resources)) {
		column = max(column, min(width(string(id)), longestID))
		for _, v := range all.Resources[id].All() {
			byOverlay[v.Overlay] = append(byOverlay[v.Overlay], v)
		}
	}
	if p.WidthOut > 0 {
		column = min(column, p.WidthOut-leastText-4)
	}
	names := slices.Collect(maps.Keys(all.Overlays))
	slices.SortFunc(names, func(a, b string) int {
		return cmp.Or(cmp.Compare(all.Overlays[a].Priority, all.Overlays[b].Priority), strings.Compare(a, b))
	})
	for _, name := range slices.Sorted(maps.Keys(byOverlay)) {
		if _, known := all.Overlays[name]; !known { // the declaration, or one that an unavailable overlay pulled in
			names = append(names, name)
		}
	}
	var out strings.Builder
	for _, name := range names {
		title := p.paint(bold, oneLine(cmp.Or(name, "the declaration")))
		out.WriteString(title + p.paint(faint, oneLine(aboutOverlay(all.Overlays[name]))) + "\n")
		for _, v := range byOverlay[name] {
			id := oneLine(string(v.Kind) + "/" + v.Name)
			out.WriteString(p.beside("  "+pad(id, column)+"  ", p.states(v, all.Hosts)+p.resourceTokens(v)) + "\n")
		}
		out.WriteString("\n")
	}
	p.write(out.String())
	p.unmanaged(all)
	p.write(p.tokensByHost(standingCost, all.Hosts, all.StandingTokens))
	p.write(p.tokensByHost("Further, for what is unmanaged: ", all.Hosts, all.UnmanagedTokens))
	resources, overlays := text.Count(len(all.Resources), "resource"), text.Count(len(all.Overlays), "overlay")
	p.line("%s from %s, for %s.", resources, overlays, strings.Join(all.Hosts, ", "))
}

// resourceTokens says, with -v, what a resource costs on its hosts.
func (p *Printer) resourceTokens(v inventory.Variant) string {
	figures := slices.Collect(maps.Values(v.Tokens))
	if !p.Verbose || len(figures) == 0 || slices.Max(figures) == 0 {
		return ""
	}
	return p.paint(faint, "  ["+span(figures)+" tokens]")
}

func aboutOverlay(o inventory.Overlay) string {
	if o.Source == "" {
		return ""
	}
	facts := []string{origin(o.Source, o.Ref, o.Commit), "priority " + strconv.Itoa(o.Priority)}
	for _, fact := range []struct {
		holds bool
		words string
	}{
		{o.Via != "", "pulled in by " + o.Via},
		{o.Setup, "has a setup script"},
		{o.Personal, "personal"},
		{o.Held, "compared with the ledger"},
	} {
		if fact.holds {
			facts = append(facts, fact.words)
		}
	}
	return "  " + strings.Join(facts, ", ")
}

func origin(source, ref, commit string) string {
	if ref != "" {
		source += " " + ref
	}
	if commit != "" {
		source += " at " + shortCommit(commit)
	}
	return source
}

// states names the hosts that are in each state.
func (p *Printer) states(v inventory.Variant, declared []string) string {
	var hosts multimap
	for _, host := range slices.Sorted(maps.Keys(v.States)) {
		hosts.add(string(v.States[host]), host)
	}
	slices.SortStableFunc(hosts.keys, func(a, b string) int { return len(hosts.values[b]) - len(hosts.values[a]) })
	var parts []string
	for i, name := range hosts.keys {
		words := p.hostWords(hosts.values[name], declared)
		isTheRest := i == 0 && len(hosts.keys) > 1 && len(v.States) == len(declared)
		if isTheRest && len(hosts.values[name]) > maxHosts && !p.Verbose {
			words = "the other " + text.Count(len(hosts.values[name]), "host")
		}
		parts = append(parts, p.paint(stateColors[inventory.State(name)], name)+" on "+words)
	}
	if len(parts) > 1 {
		parts = append(parts[1:], parts[0])
	}
	return cmp.Or(strings.Join(parts, "; "), string(v.State))
}

// maxHosts is the most hosts that a line names; more are counted.
const maxHosts = 4

func (p *Printer) hostWords(hosts, declared []string) string {
	if len(hosts) > maxHosts && len(hosts) == len(declared) && !p.Verbose {
		return "all " + text.Count(len(hosts), "host")
	}
	return oneLine(strings.Join(hosts, ", "))
}

func (p *Printer) unmanaged(all *inventory.Inventory) {
	if all.Unmanaged == nil {
		return
	}
	foreign := foreignRows(all)
	if len(all.Unmanaged)+len(foreign) == 0 {
		p.line("The hosts load nothing here that dotpack does not own.\n")
	}
	p.section([]string{"UNMANAGED", "PLACE", "HOSTS"}, p.unmanagedRows(all.Unmanaged, all.Hosts))
	p.section([]string{"YOUR RULES AND SETTINGS", "PLACE", "HOST", "EFFECT"}, foreign)
	p.section([]string{"FOR UNDECLARED HOSTS", "PLACE", "HOSTS"}, p.unmanagedRows(all.OtherHosts, nil))
}

// section prints a table, unless it has no rows.
func (p *Printer) section(heading []string, rows [][]string) {
	if len(rows) > 0 {
		p.table(append([][]string{heading}, rows...))
		p.write("\n")
	}
}

func (p *Printer) unmanagedRows(all []inventory.Unmanaged, declared []string) [][]string {
	var rows [][]string
	for _, u := range all {
		place := strings.TrimSpace(u.Path + " " + u.Key.String())
		rows = append(rows, []string{string(u.ID), place, p.hostWords(u.Hosts, declared)})
	}
	return rows
}

// foreignRows has the rules and settings that dotpack does not own.
func foreignRows(all *inventory.Inventory) [][]string {
	var rows [][]string
	add := func(what string, where inventory.Where, host, effect string) {
		if runes := []rune(what); len(runes) > longestItem {
			what = string(runes[:longestItem-3]) + "..."
		}
		if where.Resource == "" {
			rows = append(rows, []string{what, where.Path, host, cmp.Or(effect, EmptyCell)})
		}
	}
	for _, host := range all.Hosts {
		for _, decision := range slices.Sorted(maps.Keys(all.HostPermissions[host])) {
			byText := all.HostPermissions[host][decision]
			for _, rule := range slices.Sorted(maps.Keys(byText)) {
				for _, where := range byText[rule] {
					add(string(decision)+" "+rule, where, host, "")
				}
			}
		}
	}
	for _, setting := range all.HostSettings {
		add(setting.Name+": "+string(value.JSON(setting.Value.Value)), setting.Where, setting.Host, setting.Effect)
	}
	return rows
}
