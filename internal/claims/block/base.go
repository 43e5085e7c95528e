// Package block frames the sections of a managed block with its base: two headings, or a team's own text.
package block

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/markdown"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

const (
	rulesHeading   = "## Always-on rules"
	routingHeading = "## Load on demand"
	placeholder    = "<!-- dotpack:placeholder -->"
)

// Headings returns the lines that dotpack itself puts in a block.
func Headings() []string { return []string{rulesHeading, routingHeading} }

// ID is the owner of the base's opening text.
const ID schema.ID = "block/base"

// Base is the text that a block has before any resource is added,
// cut at its two headings. The zero value is the default base.
type Base struct {
	opening string
	rules   string // under the always-on heading
	between string // further headings, up to the load-on-demand one
	routing string // under the load-on-demand heading
	closing string
}

// ParseBase reads a base. A heading that it lacks is added when something goes under it.
func ParseBase(text string) Base {
	var base Base
	var fence markdown.Fence
	current := &base.opening
	for line := range strings.Lines(text) {
		trimmed, inFence := strings.TrimSpace(line), fence.Quotes(line)
		switch isHeading := !inFence && strings.HasPrefix(line, "## "); {
		case trimmed == "<!-- dotpack:begin -->" && !inFence, trimmed == "<!-- dotpack:end -->" && !inFence:
			continue
		case isHeading && strings.EqualFold(trimmed, rulesHeading):
			current = &base.rules
			continue
		case isHeading && strings.EqualFold(trimmed, routingHeading):
			current = &base.routing
			continue
		case isHeading && current == &base.rules:
			current = &base.between
		case isHeading && current == &base.routing:
			current = &base.closing
		}
		*current += line
	}
	return base
}

// HasText reports whether the base says anything beyond its headings, and so calls for a block by itself.
func (b Base) HasText() bool {
	return strings.TrimSpace(b.opening+b.rules+b.between+b.routing+b.closing) != ""
}

// Frame returns the base's sections for the block in one file, which has sections in the given parts.
func (b Base) Frame(path string, parts []state.Part) []state.Want {
	hasRules := slices.Contains(parts, state.PartRules)
	hasRouting := slices.Contains(parts, state.PartRouting) || slices.Contains(parts, state.PartScopedRules)
	var wants []state.Want
	add := func(id schema.ID, part state.Part, heading string, needed bool, text string) {
		if hasRouting {
			text = withoutPlaceholder(text)
		}
		if text = markdown.TrimBlankLines(text); text != "" || needed {
			claim := state.Claim{Resource: id, Path: path, Form: state.FormSection, Part: part}
			wants = append(wants, state.Want{Claim: claim, Text: markdown.TrimBlankLines(heading + "\n\n" + text)})
		}
	}
	// Within a part, sections sort by id.
	add(ID, state.PartBase, "", false, b.opening)
	add("block/always-on", state.PartRulesBase, rulesHeading, hasRules, b.rules)
	add("block/between", state.PartRoutingBase, "", false, b.between)
	add("block/load-on-demand", state.PartRoutingBase, routingHeading, hasRouting, b.routing)
	add("block/closing", state.PartClosingBase, "", false, b.closing)
	return wants
}

func withoutPlaceholder(text string) string {
	var kept strings.Builder
	dropping, startsParagraph := false, true
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		dropping = dropping || startsParagraph && strings.HasPrefix(trimmed, placeholder)
		if !dropping {
			kept.WriteString(line)
		}
		if startsParagraph = trimmed == ""; startsParagraph {
			dropping = false
		}
	}
	return kept.String()
}
