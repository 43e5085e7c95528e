package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/command/edit"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// leastForIDs is the columns that the hosts' figures must leave.
const leastForIDs = 40

// Offers prints what sources hold.
func (p *Printer) Offers(listings []*edit.Listing) {
	for i, l := range listings {
		if i > 0 {
			p.write("\n")
		}
		page := offerPage{Printer: p, Listing: l, columns: costColumns(l, p.screenWidth())}
		page.print()
		p.Warn(l.Warnings...) // last, where a long list does not push them out of sight
	}
}

type offerPage struct {
	*Printer
	*edit.Listing
	columns []costColumn
}

// costColumn has the figure of one host, or the range of several.
type costColumn struct {
	heading string
	hosts   []string
}

// costColumns gives each host a column if they all fit, and else puts them in one.
func costColumns(l *edit.Listing, screenWidth int) []costColumn {
	var columns []costColumn
	room := screenWidth - leastForIDs
	for _, host := range l.Hosts {
		column := costColumn{host, []string{host}}
		columns, room = append(columns, column), room-column.width()
	}
	if room < 0 {
		return []costColumn{{"on " + text.Count(len(l.Hosts), "host"), l.Hosts}}
	}
	return columns
}

func (c costColumn) width() int { return max(len(c.heading), 5) + 2 }

// tokenRange returns the span of some hosts' figures, or "?" if there are none.
func tokenRange(tokens edit.Tokens, hosts []string) string {
	if len(tokens) == 0 {
		return "?"
	}
	figures := make([]int, len(hosts))
	for i, host := range hosts {
		figures[i] = tokens[host]
	}
	return span(figures)
}

func (page offerPage) print() {
	page.paragraph(bold, "", sourceOf(page.Listing)+" has "+contents(page.Listing)+".")
	if len(page.Resources) > 0 {
		page.write("\n")
		page.row(bold, "Standing tokens, estimated", func(c costColumn) string { return c.heading })
	}
	local, remote := splitPlugins(page.Listing)
	page.resources("", func(r edit.Listed) bool { return !isInOneOf(local, r) })
	for _, plugin := range local {
		page.write("\n")
		page.costRow(bold, markedPlugin(plugin), page.Sum(plugin.Has))
		page.description("    ", cmp.Or(plugin.Obstacle, plugin.Description))
		page.resources("  ", plugin.Has)
	}
	if len(remote) > 0 {
		page.write("\n")
		page.paragraph(bold, "", "Other plugins (--list --plugin NAME shows what one holds)")
	}
	for _, plugin := range remote {
		page.line("%s", oneLine(markedPlugin(plugin)))
		page.description("    ", cmp.Or(plugin.Obstacle, plugin.Description, plugin.Source))
	}
	page.footer()
	page.terms()
}

func sourceOf(l *edit.Listing) string {
	place := l.Source
	if l.Dir != "" {
		place = l.Dir + " in " + place
	}
	if l.Commit != "" {
		place += " at " + shortCommit(l.Commit)
	}
	return place
}

// contents counts a listing's things, as "2 skills, 1 hook".
func contents(l *edit.Listing) string {
	counts := map[schema.Kind]int{}
	for _, r := range l.Resources {
		counts[r.Kind]++
	}
	var parts []string
	for _, kind := range schema.Kinds() {
		if counts[kind] > 0 {
			parts = append(parts, text.Count(counts[kind], string(kind)))
		}
	}
	if counts[schema.KindOverlay] > 0 {
		parts = append(parts, "always-on text in its manifest")
	}
	if local, remote := splitPlugins(l); len(local)+len(remote) > 0 {
		parts = append(parts, text.Count(len(local)+len(remote), "plugin"))
	}
	return cmp.Or(strings.Join(parts, ", "), "no resources")
}

// splitPlugins leaves out a plugin that is all of the source.
func splitPlugins(l *edit.Listing) (local, remote []edit.ListedPlugin) {
	for _, plugin := range l.Plugins {
		if plugin.Source != "" || plugin.Obstacle != "" {
			remote = append(remote, plugin)
		} else {
			local = append(local, plugin)
		}
	}
	if len(local) == 1 && local[0].Dir == "" {
		local = nil
	}
	return local, remote
}

func isInOneOf(plugins []edit.ListedPlugin, r edit.Listed) bool {
	return slices.ContainsFunc(plugins, func(plugin edit.ListedPlugin) bool { return plugin.Has(r) })
}

func (page offerPage) resources(indent string, isShown func(edit.Listed) bool) {
	for _, r := range page.Resources {
		if isShown(r) {
			page.costRow(plain, indent+markedID(r), r.Tokens)
			page.description(indent+"    ", whatItDoes(r.Resource))
		}
	}
}

func markedID(r edit.Listed) string {
	return string(r.ID()) + mark(r.IsLocked, "locked") +
		cmp.Or(mark(r.IsDeclared, "declared"), mark(r.Reserve != "", r.Reserve))
}

func markedPlugin(plugin edit.ListedPlugin) string {
	return "plugin " + plugin.Name +
		cmp.Or(mark(plugin.Obstacle != "", "cannot be added"), mark(plugin.IsOffByDefault, edit.OffByDefault))
}

func mark[T ~string](isSet bool, label T) string {
	return markIf(isSet, " ("+string(label)+")")
}

// whatItDoes returns a resource's description, or else what it runs.
func whatItDoes(r *schema.Resource) string {
	var parts []string
	for _, hook := range r.Hooks {
		parts = append(parts, strings.TrimSpace(hook.Event+" "+hook.Matcher)+": "+hook.Command)
	}
	if server := r.Server; server != nil {
		parts = append(parts, strings.Join(append([]string{server.URL + server.Command}, server.Args...), " "))
	}
	if rules := r.Permissions; rules != nil { // what widens rights goes first, since a long text is cut
		for i, list := range [][]string{rules.Allow, rules.Ask, rules.Deny} {
			if len(list) > 0 {
				parts = append(parts, []string{"allow", "ask", "deny"}[i]+" "+strings.Join(list, ", "))
			}
		}
	}
	for _, field := range r.Settings {
		parts = append(parts, field.Key+" = "+string(value.JSON(audit.MaskValue(field.Key, field.Value))))
	}
	return audit.MaskText(cmp.Or(r.Description, strings.Join(parts, "; ")))
}

func (page offerPage) costRow(c color, title string, tokens edit.Tokens) {
	page.row(c, title, func(column costColumn) string { return tokenRange(tokens, column.hosts) })
}

// row prints a title whole, so that an id can be copied. After a long one, the cells get a line of their own.
func (page offerPage) row(c color, title string, cell func(costColumn) string) {
	var line strings.Builder
	for _, column := range page.columns {
		fmt.Fprintf(&line, " %*s", column.width()-1, cell(column))
	}
	title, figures := oneLine(title), strings.TrimLeft(line.String(), " ")
	gap := page.screenWidth() - cells(title) - len(figures)
	if gap < 2 {
		page.write(page.paint(c, title) + "\n")
		title, gap = "", page.screenWidth()-len(figures)
	}
	page.write(page.paint(c, title+spaces(gap)+figures) + "\n")
}

// description prints one line of a text, or with -v all of it.
func (page offerPage) description(indent, description string) {
	if !page.Verbose {
		description = shortened(description, page.screenWidth()-len(indent))
	}
	page.paragraph(faint, indent, description)
}

func (page offerPage) footer() {
	if len(page.Resources)+len(page.Plugins)+len(page.Dependencies) == 0 && page.Policy == "" {
		page.paragraph(faint, "", "Adding it installs its files as they are. For a folder inside it, give --dir.")
	}
	if len(page.Resources) == 0 {
		return
	}
	page.write("\n")
	total := page.Total()
	page.costRow(bold, "Total", total)
	if len(page.columns) < len(page.Hosts) {
		hosts := map[int][]string{}
		for _, host := range page.Hosts {
			hosts[total[host]] = append(hosts[total[host]], host)
		}
		for _, tokens := range slices.Backward(slices.Sorted(maps.Keys(hosts))) {
			page.remark(plain, fmt.Sprintf("%6d  ", tokens), strings.Join(hosts[tokens], ", "))
		}
	}
	if slices.ContainsFunc(page.Resources, func(r edit.Listed) bool { return r.Reserve != "" }) {
		page.paragraph(faint, "", "Only by name: what is marked internal, optional or off by default.")
	}
}
