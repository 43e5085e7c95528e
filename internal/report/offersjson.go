package report

import (
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/command/edit"
	"github.com/dotpack/dotpack/schema"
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
