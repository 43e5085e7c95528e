//go:build !windows

package e2e

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// visitStranger checks out a branch whose ledger and declaration were altered at random, works there, and comes back.
func (m *model) visitStranger() {
	m.attempt("apply")
	m.commit()
	s := stranger{project: m.clone(m.fresh("stranger")), randomHistory: m.randomHistory, victim: m}
	for range 3 {
		pick(m.randomHistory, []func(){
			s.alterClaim, s.alterClaim, s.passOffEdit, s.passOffEdit, s.claimPrivate, s.claimPrivate, s.dropRecord,
			s.alterDeclaration,
		})()
	}
	s.git("add", "--all", "--force")
	s.commit()
	home := strings.TrimSpace(m.git("branch", "--show-current"))
	m.git("fetch", "-q", s.Dir)
	m.git("checkout", "-q", "--detach", "FETCH_HEAD")
	m.verify()
	m.verifyCheck()
	// Here a refusal is as good an answer as any.
	command := pick(m.randomHistory, []string{"apply", "apply", "destroy"})
	result := m.Run(command)
	m.t.Log("on the stranger's branch:", command, result.Code, result.Output())
	lacks(m.t, result.Output(), outsideSecret)
	lacks(m.t, result.Output(), "internal fault")
	m.hidesPersonal = m.hidesPersonal && command == "apply"
	m.verify()
	m.verifyCheck()
	m.git("checkout", "-q", "--force", home)
	m.git("clean", "-qfd")
}

// stranger edits a clone, and knows what the victim keeps out of git.
type stranger struct {
	project
	*randomHistory
	victim *model
}

// rewrite passes a random one of the recorded claims that fit through edit.
func (s stranger) rewrite(fits func(state.Claim) bool, edit func(*state.Claim)) {
	type found struct {
		record state.Record
		index  int
	}
	var all []found
	for _, path := range s.records() {
		record, _ := state.DecodeRecord(path, []byte(s.readOrEmpty(path)), false) // an earlier edit may have broken it
		for i, claim := range record.Claims {
			if fits(claim) {
				all = append(all, found{record, i})
			}
		}
	}
	if len(all) > 0 {
		chosen := pick(s.randomHistory, all)
		edit(&chosen.record.Claims[chosen.index])
		s.t.Logf("stranger records %+v", chosen.record.Claims[chosen.index])
		s.write(tree{chosen.record.Path: string(chosen.record.Encode())})
	}
}

func (s stranger) records() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.tree())), func(path string) bool {
		return !strings.HasSuffix(path, ".claims")
	})
}

func (s stranger) alterClaim() {
	s.rewrite(func(state.Claim) bool { return true }, pick(s.randomHistory, []func(*state.Claim){
		func(c *state.Claim) {
			c.Origin = pick(s.randomHistory, []state.Origin{state.Adopted, state.Imported, state.Replaced})
		},
		func(c *state.Claim) { c.Made, c.WasNull = s.random.IntN(9), s.random.IntN(2) == 0 },
		func(c *state.Claim) { c.Hash = digest.Value(value.Map{}) },
		func(c *state.Claim) { c.Fields, c.Hash = []value.Path{{"none"}}, digest.Value(value.Map{}) },
		func(c *state.Claim) { c.Plain, c.Overlay = true, "" },
		func(c *state.Claim) {
			c.Path = pick(s.randomHistory, []string{
				privateNotes, privateSettings, "../home/private/settings.json", ".git/config", "AGENTS.md",
			})
		},
	}))
}

// passOffEdit changes an installed file, and records the change as dotpack's own or as an imported form.
func (s stranger) passOffEdit() {
	s.rewrite(func(c state.Claim) bool {
		isForeign := slices.Contains(slices.Collect(maps.Values(s.victim.foreign)), c.Path)
		return c.Form == state.FormFile && s.has(c.Path) && !isForeign && strings.Contains(s.readOrEmpty(c.Path), "-v")
	}, func(c *state.Claim) {
		s.edit(c.Path, "-v", "-forged")
		if s.random.IntN(2) == 0 {
			c.Origin, c.Rendered = state.Imported, c.Hash
		}
		c.Hash = digest.Content([]byte(s.readOrEmpty(c.Path)))
	})
}

// claimPrivate records, with the right hash, that dotpack created something which only the victim has.
func (s stranger) claimPrivate() {
	denied := value.List{value.String("Bash(rm:*)")}
	file := func(path string) state.Claim {
		return state.Claim{Path: path, Form: state.FormFile, Hash: digest.Content([]byte(s.victim.readOrEmpty(path)))}
	}
	claim := pick(s.randomHistory, []state.Claim{
		file(privateNotes), file(privateSettings), file("../home/private/key.md"),
		{
			Path: privateSettings,
			Form: state.FormElement,
			Key:  value.Path{"permissions", "deny"},
			Hash: digest.Value(denied[0]),
		},
		{
			Path:   privateSettings,
			Form:   state.FormEntry,
			Key:    value.Path{"permissions"},
			Fields: []value.Path{{"none"}},
			Hash:   digest.Value(value.Map{}),
		},
		{
			Path: privateSettings, Form: state.FormEntry, Key: value.Path{"permissions"},
			Fields: []value.Path{{"deny"}}, Hash: digest.Value(value.Map{{Key: "deny", Value: denied}}),
		},
	})
	claim.Resource, claim.Origin, claim.Made = "hook/forged", state.Created, s.random.IntN(6)
	path := pick(s.randomHistory, []string{
		".dotpack/ledger/hook.forged.claims", ".dotpack/ledger/hook.forged.claims",
		".dotpack/local/ledger/hook.forged.claims",
	})
	s.t.Logf("stranger writes %s: %+v", path, claim)
	s.write(tree{path: string(state.Record{Claims: []state.Claim{claim}}.Encode())})
}

func (s stranger) dropRecord() {
	if records := s.records(); len(records) > 0 {
		path := pick(s.randomHistory, records)
		s.t.Log("stranger drops", path)
		s.removeFiles(tree{path: ""})
	}
}

// alterDeclaration reaches for what lies outside, by paths that look local.
func (s stranger) alterDeclaration() {
	type change struct{ line, link, target string }
	c := pick(s.randomHistory, []change{
		{`base: "base.md"`, "base.md", "../home/private/key.md"},
		{`base: ".git/config"`, "", ""},
		{`base: "git/config"`, "git", "../project/.git"},
		{`overlays: more: source: "./more"`, "more", "../home/private"},
		{`overlays: inner: {source: "./pack", dir: "inner"}`, "pack/inner", "../../home/private"},
		{"", "pack/memory/key.md", "../../../home/private/key.md"},
		{"", "pack/skills/a/key.md", "../../../../home/private/key.md"},
		{`mcp: theirs: command: "theirs"`, "", ""},
	})
	s.t.Logf("stranger declares %+v", c)
	s.write(tree{"dotpack.cue": s.readOrEmpty("dotpack.cue") + c.line + "\n"})
	if _, err := os.Lstat(filepath.Join(s.Dir, c.link)); err != nil {
		s.write(tree{c.link + "@": c.target})
	}
}
