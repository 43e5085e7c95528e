package schema

import (
	"fmt"
	"path"
	"strconv"

	"github.com/dotpack/dotpack/internal/base/cueval"
	"github.com/dotpack/dotpack/internal/base/limit"
)

func (c *checker) overlays(n *cueval.Node) []Overlay {
	var overlays []Overlay
	copies := map[string]int{}
	for _, entry := range c.named(n) {
		overlay := c.overlay(entry)
		folder := path.Join(overlay.Source, overlay.Dir)
		copies[folder]++
		if copies[folder] == limit.Growth+1 {
			c.ReportField(entry, fmt.Sprintf("more than %d overlays have the same source and dir", limit.Growth),
				"join them, and choose their resources with include")
		}
		overlays = append(overlays, overlay)
	}
	return overlays
}

func (c *checker) overlay(n *cueval.Node) Overlay {
	overlay := Overlay{
		Name:             n.Key,
		Source:           n.Get("source").Text(),
		Ref:              n.Get("ref").Text(),
		Dir:              n.Get("dir").Text(),
		Include:          c.globs(n.Get("include")),
		Exclude:          c.globs(n.Get("exclude")),
		Hosts:            n.Get("hosts").Texts(),
		Except:           c.hostsByGlob(n.Get("except")),
		Prefix:           n.Get("prefix").Text(),
		Paths:            cueval.ByName[Kind](n.Get("paths"), c.globs),
		InPlace:          n.Get("inPlace").Bool(false),
		Files:            Files(n.Get("files").Text()),
		Bridge:           Bridge(n.Get("bridge").Text()),
		Setup:            n.Get("setup").Bool(true),
		Enabled:          n.Get("enabled").Bool(true),
		AcceptHiddenText: c.globs(n.Get("acceptHiddenText")),
		Trust:            c.globs(n.Get("trust")),
		Patches:          c.patches(n.Get("patch")),
	}
	if with := n.Get("with"); with.Is(cueval.Struct) {
		overlay.With = with.Map()
	}
	if fault := nameFault(overlay.Prefix + "x"); fault != "" {
		c.ReportValue(n.Get("prefix"), n.Get("prefix").Path()+" cannot start a file name: it "+fault, nameFix)
	}
	if written := n.Get("priority"); written.Is(cueval.Integer) {
		priority, err := strconv.Atoi(written.Scalar)
		if err != nil {
			c.ReportValue(written, written.Path()+" is out of range", "write a number such as 600; the default is 500")
		}
		overlay.Priority = &priority
	}
	return overlay
}
