package overlay

import (
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/markdown"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/schema"
)

// guidance is what a manifest adds to the managed block, before its references are replaced.
type guidance struct {
	hosts   []string
	rules   []string // the bullets of each listed file
	routing []string
}

func (l *loader) readGuidance() {
	g := &l.guidance
	if g.hosts = l.selection.hostsFor(schema.NewID(schema.KindOverlay, l.Name)); len(g.hosts) == 0 {
		return
	}
	for _, name := range l.manifest.rules {
		if bullets := l.alwaysOn(name); bullets != "" {
			g.rules = append(g.rules, bullets)
		}
	}
	for _, line := range l.manifest.routing {
		if line = strings.TrimSpace(l.bindGuidance(text.LF(line), l.manifest.location)); line != "" {
			g.routing = append(g.routing, line)
		}
	}
}

// placeGuidance returns the guidance with installed paths in it, or nil if there is none.
func (p *placer) placeGuidance() *schema.Resource {
	g := p.guidance
	if g.rules == nil && g.routing == nil {
		return nil
	}
	r := &schema.Resource{
		Kind: schema.KindOverlay, Name: p.Name, Overlay: p.Name, Rank: p.Rank, Hosts: g.hosts,
		Source: inFile(p.manifest.location), Description: p.Description,
	}
	dir := readable(p.root, p.installDir())
	var rules []string
	for _, bullets := range g.rules {
		rules = append(rules, substitute(bullets, overlayVariables, dir))
	}
	r.Body = strings.Join(rules, "\n")
	for _, line := range g.routing {
		p.checkPointers(line)
		r.Routing = append(r.Routing, substitute(line, overlayVariables, dir))
	}
	if p.Installed != "" {
		r.Installed = p.installDir()
	}
	return r
}

// alwaysOn returns the rules of a file that the manifest lists.
func (l *loader) alwaysOn(name string) string {
	e := l.tree.find(name)
	if e == nil || e.dir {
		l.warn(l.manifest.mention(name), "add the file, or remove it from rules",
			"the rules file %q of the overlay %q does not exist", name, l.Name)
		return ""
	}
	data, err := l.tree.bytes(e)
	var source string
	if err == nil {
		source, err = text.Decode(data)
	}
	if err != nil {
		l.reject("", diag.InFile(e.location, err))
		return ""
	}
	bullets := Bullets(source)
	if bullets == "" {
		l.warn(inFile(e.location), "start each rule with a bullet such as `- **Tests**: …`",
			"is listed in rules, but has no line that starts with `- **`")
	}
	return l.bindGuidance(bullets, e.location)
}

// Bullets returns the always-on rules in a file's text: from the first bold bullet up to the next heading.
func Bullets(source string) string {
	var fence markdown.Fence
	var bullets strings.Builder
	for line := range strings.Lines(source) {
		isProse, hasBegun := !fence.Quotes(line), bullets.Len() > 0
		if hasBegun && isProse && strings.HasPrefix(line, "## ") {
			break
		} else if hasBegun || isProse && strings.HasPrefix(line, "- **") {
			bullets.WriteString(line)
		}
	}
	return strings.TrimSpace(bullets.String())
}
