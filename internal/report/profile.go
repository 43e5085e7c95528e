package report

import "github.com/dotpack/dotpack/internal/command/edit"

// ProfileResult is the JSON form of a profile.
type ProfileResult struct {
	Version int `json:"version"`
	*edit.Profile
}

// Profile prints the tags in force, and the pins that they do not use.
func (p *Printer) Profile(profile *edit.Profile) {
	if len(profile.Tags) == 0 {
		p.Notice("no tag takes a value here; declare one with @tag(NAME) in the user scope or in dotpack.local.cue")
		return
	}
	rows := [][]string{{"TAG", "VALUE", "FROM"}}
	for _, tag := range profile.Tags {
		rows = append(rows, []string{tag.Name, tag.Value, string(tag.From)})
	}
	p.table(rows)
	if len(profile.OtherPins) == 0 {
		return
	}
	rows = [][]string{{"KEPT FOR OTHER PROFILES", "SOURCE", "REF", "COMMIT"}}
	for _, pin := range profile.OtherPins {
		rows = append(rows, []string{pin.Overlay, pin.Source, pin.Ref, shortCommit(pin.Commit)})
	}
	p.line("")
	p.table(rows)
}
