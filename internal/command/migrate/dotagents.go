package migrate

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/schema"
)

const (
	dotagents      = "dotagents"
	dotagentsBegin = "<!-- dotagents:begin -->"
	dotagentsEnd   = "<!-- dotagents:end -->"
	dotagentsHook  = "dotagents context"
)

// fromDotagents declares the installed overlays where they lie, since they have dotpack's form already.
func fromDotagents(c *conversion) error {
	store := c.w.Root.Abs(c.w.Root.Store)
	block := c.dotagentsBlock(filepath.Join(store, "AGENTS.md"))
	dir, _, err := c.follow(filepath.Join(store, "overlays"))
	if err != nil {
		return err
	}
	entries, err := c.w.FS.ReadDir(dir)
	if err != nil && !disk.IsAbsent(err) {
		return disk.Explain(dir, err)
	}
	if len(entries) == 0 && block == "" {
		return c.nothingIn(dir)
	}
	if err := c.setHosts("", nil); err != nil {
		return err
	}
	in := overlay.Input{
		FS: c.w.FS, Output: overlay.OutputOf(c.w.Root, nil), Sources: map[string]overlay.Source{},
		Config: &schema.Config{Locate: func(...string) diag.Position { return diag.Position{File: dir} }},
		Hosts:  c.allHosts(), Expand: c.w.Registry.Expand, HostNames: c.reader.HostNames,
	}
	for _, entry := range entries {
		name := entry.Name()
		location, info, err := c.follow(filepath.Join(dir, name))
		c.leaveBroken(location, err)
		if err != nil || info == nil || !info.IsDir() || isHidden(name) || c.isDeclared(name) {
			continue
		}
		// dotagents has run the setup script, if there is one.
		hasSetup := c.exists(filepath.Join(location, "setup.py")) || c.exists(filepath.Join(location, "setup"))
		source := c.declaredPath(c.overlayPath(name))
		c.overlays = append(c.overlays, schema.Overlay{Name: name, Source: source, Setup: !hasSetup, Enabled: true})
		in.Sources[name] = overlay.Source{Dir: location}
	}
	in.Config.Overlays = c.overlays
	content, err := overlay.Read(in)
	if err != nil {
		return err
	}
	set, err := content.Place(overlay.Destination{Root: c.w.Root})
	if err != nil {
		return err
	}
	for _, r := range slices.Concat(set.Resources, set.Guidance) {
		c.Resources = append(c.Resources, r.ID())
	}
	c.dotagentsBase(block, set.Guidance)
	return nil
}

func (c *conversion) dotagentsBlock(location string) string {
	_, rest, _ := strings.Cut(c.textOf(location), dotagentsBegin)
	if block, _, ok := strings.Cut(rest, dotagentsEnd); ok {
		return block
	}
	return ""
}

// dotagentsBase makes the block's own text the base: all but the overlays' lines, and the bullet about its markers.
func (c *conversion) dotagentsBase(block string, guidance []*schema.Resource) {
	if c.config.Base != "" || block == "" {
		return
	}
	for _, r := range guidance {
		for _, contributed := range slices.Concat(items(r.Body), r.Routing) {
			if contributed = strings.TrimSpace(contributed); contributed != "" {
				block = strings.Replace(block, "\n"+contributed+"\n", "\n", 1)
			}
		}
	}
	var base strings.Builder
	const placeholder = "\nNothing ships here by default"
	for _, item := range items(strings.Replace(block, placeholder, "\n\n<!-- dotpack:placeholder -->"+placeholder, 1)) {
		if !strings.Contains(item, "dotagents:begin") && (item != "\n" || !strings.HasSuffix(base.String(), "\n\n")) {
			base.WriteString(item)
		}
	}
	name := path.Join(c.w.Root.Store, "base.md")
	for n := 2; c.exists(c.w.Root.Abs(name)); n++ {
		name = path.Join(c.w.Root.Store, numbered("base", n)+".md")
	}
	c.create(name, schema.File{Data: []byte(strings.TrimSpace(base.String()) + "\n")})
	c.base = c.declaredPath(name)
}

// items splits Markdown into lines, each with the indented ones that continue it.
func items(markdown string) []string {
	var all []string
	for line := range strings.Lines(markdown) {
		if last := len(all) - 1; last >= 0 && strings.HasPrefix(line, " ") {
			all[last] += line
		} else {
			all = append(all, line)
		}
	}
	return all
}

// dotagentsBlocks returns the locations of the files in the store that have a block.
func (c *conversion) dotagentsBlocks() []string {
	store := c.w.Root.Abs(c.w.Root.Store)
	locations := []string{filepath.Join(store, "AGENTS.md")}
	entries, _ := c.w.FS.ReadDir(store)
	for _, entry := range entries {
		if path.Ext(entry.Name()) == ".md" && entry.Name() != "AGENTS.md" {
			locations = append(locations, filepath.Join(store, entry.Name()))
		}
	}
	return slices.DeleteFunc(locations, func(location string) bool { return c.dotagentsBlock(location) == "" })
}

// reviewDotagents lists what dotagents set up to bring its block to the hosts, which would now bring it twice.
func (c *conversion) reviewDotagents() {
	for _, location := range c.dotagentsBlocks() {
		c.leave(location, "delete the lines from "+dotagentsBegin+" through "+dotagentsEnd,
			"still has the block of dotagents, whose text dotpack's block now holds")
	}
	for _, name := range c.places(schema.KindHook) {
		if location := c.w.Root.Abs(name); strings.Contains(c.textOf(location), dotagentsHook) {
			c.leave(location, "take that hook out",
				"has a hook that runs `dotagents context`, which would give the host the same text again")
		}
	}
}
