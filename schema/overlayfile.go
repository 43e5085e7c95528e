package schema

import (
	"fmt"

	"github.com/dotpack/dotpack/internal/base/cueval"
)

const overlayFileDefinition = "#OverlayFile"

func init() { cueval.LoadOverlays = loadOverlays }

// loadOverlays is [cueval.LoadOverlays]. In the Config of an overlay.cue, any name counts as a host's.
func loadOverlays(forms []*cueval.Form) (configs []any, errs []error) {
	options := cueval.Options{Names: hostNames(nil), Misplaced: notForOverlays}
	declarationSchema.EvaluateForms(forms, overlayFileDefinition, options)
	configs, errs = make([]any, len(forms)), make([]error, len(forms))
	for i, form := range forms {
		if errs[i] = checkVersion(form.Document); errs[i] != nil {
			continue
		}
		if form.Root != nil {
			configs[i] = (&checker{form.Document}).overlayFile(form.Root)
		}
		if err := form.Err(); err != nil && form.Faults == nil {
			configs[i], errs[i] = nil, err
		}
	}
	return configs, errs
}

func (c *checker) overlayFile(root *cueval.Node) *Config {
	config := c.config(root, ScopeLocal)
	c.globs(root.Get("locked"))
	for _, key := range []string{"overrides", "live"} {
		if n := root.Get("prompts").Get(key); n != nil {
			c.ReportField(n, "an overlay cannot set "+n.Path(), "remove it, and keep to prompts.rows")
		}
	}
	return config
}

// notForOverlays words the problem of a field of overlay.cue that belongs in another file.
func notForOverlays(key string) (message, fix string) {
	switch key {
	case "name", "description", "priority", "requires", "routing", "rules":
		return key + " belongs in overlay.toml", "move it to an overlay.toml beside this file"
	}
	if declarationSchema.Shape(personalDefinition).Field(key) == nil {
		return "", ""
	}
	return "an overlay cannot set " + key, fmt.Sprintf("remove it: each project sets %s in its own declaration", key)
}
