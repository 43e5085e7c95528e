package report

import (
	"encoding/json"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/command/edit"
	"github.com/dotpack/dotpack/internal/git/fetch"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// OffersResult is the JSON form of add --list. Its lists are never null.
type OffersResult struct {
	Version  int            `json:"version"`
	Overlays []offeredItem  `json:"overlays"`
	Warnings []diag.Problem `json:"warnings"`
}

type (
	offeredItem struct {
		Name      string            `json:"name"`
		Source    string            `json:"source"`
		Ref       string            `json:"ref,omitempty"`
		Dir       string            `json:"dir,omitempty"`
		Commit    string            `json:"commit,omitempty"`
		Tokens    edit.Tokens       `json:"tokens"`
		Resources []offeredResource `json:"resources"`
		Plugins   []offeredPlugin   `json:"plugins"`
		offeredTerms
	}
	offeredResource struct {
		ID          schema.ID    `json:"id"`
		Description string       `json:"description"`
		Path        string       `json:"path"`
		Plugin      string       `json:"plugin,omitempty"`
		OnlyIfNamed edit.Reserve `json:"onlyIfNamed,omitempty"`
		Declared    bool         `json:"declared"`
		Locked      bool         `json:"locked,omitempty"`
		Tokens      edit.Tokens  `json:"tokens"`
	}
	offeredPlugin struct {
		Name           string `json:"name"`
		Description    string `json:"description"`
		Source         string `json:"source,omitempty"`
		Ref            string `json:"ref,omitempty"`
		Dir            string `json:"dir,omitempty"`
		Obstacle       string `json:"unsupported,omitempty"`
		IsOffByDefault bool   `json:"offByDefault,omitempty"`
	}
)

// OffersResult returns listings in their JSON form.
func (p *Printer) OffersResult(listings []*edit.Listing) OffersResult {
	result := OffersResult{Version: Version}
	var warnings []diag.Problem
	for _, l := range listings {
		item := offeredItem{
			Name: l.Overlay, Source: l.Source, Ref: l.Ref, Dir: l.Dir, Commit: l.Commit, Tokens: l.Total(),
			Resources: []offeredResource{}, Plugins: []offeredPlugin{}, offeredTerms: termsResult(l.Terms),
		}
		for _, r := range l.Resources {
			item.Resources = append(item.Resources, offeredResource{
				ID: r.ID(), Description: whatItDoes(r.Resource), Path: r.Path, Plugin: r.Plugin,
				OnlyIfNamed: r.Reserve, Declared: r.IsDeclared, Locked: r.IsLocked, Tokens: r.Tokens,
			})
		}
		for _, plugin := range l.Plugins {
			item.Plugins = append(item.Plugins, offeredPlugin(plugin))
		}
		result.Overlays, warnings = append(result.Overlays, item), append(warnings, l.Warnings...)
	}
	result.Warnings = p.displayed(warnings)
	return result
}

type (
	offeredTerms struct {
		Inputs       []offeredInput      `json:"inputs,omitempty"`
		Locked       []string            `json:"locked,omitempty"`
		Policy       string              `json:"policy,omitempty"`
		Dependencies []offeredDependency `json:"dependencies,omitempty"`
	}
	offeredInput struct {
		Name        string          `json:"name"`
		Description string          `json:"description"`
		Constraint  string          `json:"constraint"`
		Required    bool            `json:"required"`
		Default     json.RawMessage `json:"default,omitempty"`
		Plugin      string          `json:"plugin,omitempty"`
		Variable    string          `json:"variable,omitempty"`
	}
	offeredDependency struct {
		Name    string `json:"name"`
		Source  string `json:"source"`
		Ref     string `json:"ref,omitempty"`
		Dir     string `json:"dir,omitempty"`
		Enabled bool   `json:"enabled"`
	}
)

func termsResult(terms overlay.Terms) offeredTerms {
	result := offeredTerms{Locked: terms.Locked, Policy: terms.Policy}
	for _, p := range terms.Parameters {
		in := offeredInput{
			Name: p.Name(), Description: p.Doc, Constraint: audit.MaskConnections(p.Constraint), Required: p.IsRequired,
			Plugin: p.Plugin, Variable: p.Variable,
		}
		if fallback, err := value.FromJSON([]byte(p.Default)); err == nil {
			in.Default = value.JSON(audit.MaskValue(p.Name(), fallback))
		}
		result.Inputs = append(result.Inputs, in)
	}
	for _, d := range terms.Dependencies {
		result.Dependencies = append(result.Dependencies,
			offeredDependency{d.Name, fetch.Redact(d.Source), d.Ref, d.Dir, d.Enabled})
	}
	return result
}
